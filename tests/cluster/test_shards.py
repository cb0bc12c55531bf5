"""Shards, read one after another, are the corpus."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.corpus import files
from lexiscope.corpus.shards import shards
from lexiscope.corpus.units import PASSAGES, UNITS

PARTS = ["owls", "hunting. ", "Mice", " ", "\n", "\n", "\n\n", "\r\n", "\r", "é", "\u3000", "🦉"]
PARTS += ["\n\ufeff", "\nBZh9", "\n%PDF-", "<s>", "</s>", "a b"]
TEXTS = st.lists(st.sampled_from(PARTS), max_size=80).map(lambda parts: "Go " + "".join(parts))


@given(TEXTS, st.sampled_from(list(UNITS)), st.integers(1, 40))
def test_sequences_are_the_same_however_a_file_is_cut(tmp_path, text, unit, size):
    (tmp_path / "a.txt").write_bytes(text.encode())
    corpus = lx.Corpus.read(tmp_path / "a.txt", unit=unit)
    parts = shards(corpus, corpus.cutting, size)
    assert [s for part in parts for s in part.sequences()] == list(corpus.sequences())


@given(TEXTS, st.booleans(), st.integers(1, 40), st.sampled_from(["gpt2", "o200k"]))
def test_no_token_straddles_two_shards(tmp_path, text, exact, size, split):
    (tmp_path / "a.txt").write_bytes(text.encode())
    corpus = lx.Corpus.read(tmp_path / "a.txt")
    pipeline = lx.BPE.train({"owl": 1}, merges=0, split=split).pipeline

    def read(parts):
        blocks = [block for part in parts for block in part.passages(exact=exact)]
        pieces = [piece for block in blocks for piece in pipeline.pieces(block)[0].texts()]
        return pieces, sum(block.opens.sum() for block in blocks)

    assert read(shards(corpus, PASSAGES, size)) == read([corpus])


def test_what_can_be_cut_is_cut_and_the_rest_stays_whole(tmp_path):
    text = "owls hunt mice\n" * 100
    records = "".join(json.dumps({"text": f"owl {i}\nhunts"}) + "\n" for i in range(100))
    contents = {
        "a.txt": text.encode(),
        "b.jsonl": records.encode(),
        "c.txt": text.encode("utf-16"),
        "d.txt": gzip.compress(text.encode(), 0),
        "e.csv": f"text\n{text}".encode(),
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
        corpus = lx.Corpus.read(tmp_path / name)
        parts = list(shards(corpus, corpus.cutting, 200))
        assert (len(parts) > 5) if name < "c" else (len(parts) == 1)
        assert [s for part in parts for s in part.sequences()] == list(corpus.sequences())
        whole_documents = shards(corpus, UNITS["file"], 200)
        documents = [each for part in whole_documents for each in part.documents()]
        assert documents == list(corpus.documents())


@pytest.mark.parametrize(("name", "fault"), [("a.jsonl", b"{oops"), ("a.txt", b"caf\xe9")])
def test_a_fault_in_a_shard_names_its_line_in_the_file(tmp_path, name, fault):
    good = b'{"text": "owls hunt"}\n'
    (tmp_path / name).write_bytes(good * 30_000 + fault + b"\n" + good * 10)
    corpus = lx.Corpus.read(tmp_path / name)
    *_, last = shards(corpus, corpus.cutting, 100_000)
    with pytest.raises(lx.InputError, match="line 30001:"):
        list(last.sequences())


def test_a_long_pipe_waits_on_disk(cli, monkeypatch):
    text = "owls hunt mice\n" * 100
    held = cli("stats", "-", "--json", stdin=text).rows
    monkeypatch.setattr(files, "PIPE_BYTES", 64)
    assert cli("stats", "-", "--json", stdin=text).rows == held


def test_a_sample_is_whole_lines_from_all_through_the_corpus(tmp_path):
    lines = [f"line {number} é" for number in range(100_000)]
    (tmp_path / "a.txt").write_text("\n".join(lines))
    (tmp_path / "b.jsonl").write_text("\n".join(json.dumps({"text": line}) for line in lines))
    (tmp_path / "c.gz").write_bytes(gzip.compress("\n".join(lines).encode(), 1))
    for name, reach in [("a.txt", 90_000), ("b.jsonl", 90_000), ("c.gz", 7000)]:
        corpus = lx.Corpus.read(tmp_path / name)
        sample = corpus.sample(1e5)
        numbers = [int(line.split()[1]) for line in sample.sequences()]
        assert list(sample.sequences()) == [lines[number] for number in sorted(set(numbers))]
        assert 95_000 < sample.size < 105_000
        assert numbers[-1] > reach
        assert sample.paths == corpus.paths
        assert sample.origin["corpus"] == f"{name} (sample)"
    small = lx.Corpus.read("fruit")
    assert small.sample(100_000) is small
