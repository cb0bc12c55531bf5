import json
import random

import pytest

import lexiscope as lx


@pytest.fixture(scope="package")
def client():
    """A real scheduler on loopback, with two worker processes."""
    pytest.importorskip("distributed")
    with lx.connect("local", workers=2) as connected:
        yield connected


@pytest.fixture(scope="package")
def texts(tmp_path_factory):
    """Some 200 KB of speeches: as lines of text, as JSON Lines, and as a folder of small files."""
    folder = tmp_path_factory.mktemp("texts")
    speeches = lx.Corpus.read("sotu").files[::30]
    lines = list(lx.Corpus("speeches", speeches, "sentence").sequences())[:1100]
    lines += ["qzx vvk plorp", "γάτα 🐈 किताब"] * 20
    random.Random(1).shuffle(lines)
    (folder / "lines.txt").write_text("\n".join(lines) + "\n")
    groups = ["\n".join(lines[i : i + 7]) for i in range(0, len(lines), 7)]
    records = [json.dumps({"id": i, "text": text}) for i, text in enumerate(groups)]
    (folder / "records.jsonl").write_text("\n".join(records) + "\n")
    (folder / "small").mkdir()
    for i, text in enumerate(groups):
        (folder / "small" / f"{i:03}.txt").write_text(text)
    return folder


@pytest.fixture(scope="package")
def model(texts):
    """Opened from a file, as workers would map it."""
    lx.NgramModel.train(lx.Corpus.read(texts / "lines.txt"), min_count=2).save(texts / "model.lxs")
    return lx.load(texts / "model.lxs")
