import base64
import gzip
import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.loading import is_hub_name, is_model_file
from lexiscope.storage.container import write_record
from lexiscope.tokenize.bpe.splits import SPLITS
from naive_bpe import AWKWARD

BYTES = [bytes([byte]) for byte in range(256)]


def tiktoken_of(path, split):
    tiktoken = pytest.importorskip("tiktoken")
    lines = map(bytes.split, path.read_bytes().splitlines())
    ranks = {base64.b64decode(token): int(rank) for token, rank in lines}
    pattern = SPLITS[split].pattern
    return tiktoken.Encoding("t", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})


def test_lxs_keeps_everything(lecture, trained, tmp_path):
    for bpe in (lecture, trained):
        bpe.save(tmp_path / "t.lxs")
        again = lx.load(tmp_path / "t.lxs")
        assert (again.merges(), again.describe()) == (bpe.merges(), bpe.describe())
        assert again.encode("lowest <|endoftext|>", special=True) == bpe.encode(
            "lowest <|endoftext|>", special=True
        )


def test_a_merge_out_of_range_never_reaches_a_kernel(lecture, tmp_path):
    record = lecture.to_record()
    record.arrays["merges"][2, 0] = 10**6
    write_record(tmp_path / "t.lxs", record)
    with pytest.raises(lx.InputError, match="damaged"):
        lx.load(tmp_path / "t.lxs")


@pytest.mark.parametrize("split", ["gpt2", "cl100k", "o200k"])
def test_tiktoken_gives_our_ids(split, sample, tmp_path):
    ours = lx.BPE.train(lx.Corpus.from_text(sample), 2000, split=split, special_tokens=["<|end|>"])
    ours.save(tmp_path / "t.tiktoken")
    text = sample + "".join(random.Random(0).choices(AWKWARD, k=3000))
    expected = tiktoken_of(tmp_path / "t.tiktoken", split).encode(text)
    again = lx.load(tmp_path / "t.tiktoken", split=split)
    assert ours.encode(text) == again.encode(text) == expected
    assert [merge[:5] for merge in again.merges()] == [merge[:5] for merge in ours.merges()]
    with pytest.raises(lx.SettingError, match="no token 0"):
        again.decode([0])
    with pytest.raises(lx.SettingError, match="--split"):
        lx.load(tmp_path / "t.tiktoken")


@given(
    st.lists(st.text("ab", min_size=2, max_size=6), unique=True, max_size=25),
    st.lists(st.text("ab", max_size=30), max_size=8),
)
def test_any_ranks_are_read_as_tiktoken_reads_them(tmp_path, tokens, words):
    path, text = tmp_path / "t.tiktoken", "\n".join(words)
    ranked = enumerate([*BYTES, *map(str.encode, tokens)])
    path.write_bytes(b"".join(b"%s %d\n" % (base64.b64encode(t), rank) for rank, t in ranked))
    assert lx.load(path, split="gpt2").encode(text) == tiktoken_of(path, "gpt2").encode(text)


def test_gpt2_written_as_tiktoken_is_the_published_file(published, tmp_path):
    gpt2, _ = published("openai-community/gpt2")
    gpt2.save(tmp_path / "t.tiktoken")
    known = lx.load(tmp_path / "t.tiktoken")  # by its hash, so with no split
    assert known.merges() == gpt2.merges()
    assert known.encode("Hello<|endoftext|>", special=True) == [15496, 50256]


def test_exports_that_would_behave_differently_are_refused(lecture, trained, tmp_path):
    reordered = replace(trained, table=trained.table.take(np.arange(len(trained.table))[::-1]))
    lowered = lx.BPE.train({"ab": 1}, lowercase=True)
    twins = lx.BPE.train({"ab": 1}, special_tokens=["ab"])
    refused = [(lecture, "json"), (lecture, "tiktoken"), (twins, "json")]
    refused += [
        (bpe, "tiktoken")
        for bpe in (reordered, lowered, trained.with_tokens(["x y"], special=False))
    ]
    for bpe, ending in refused:
        with pytest.raises(lx.SettingError, match="cannot hold"):
            bpe.save(tmp_path / f"t.{ending}")
    assert not list(tmp_path.iterdir())


def test_subword_nmt_reference_output(shared_data):
    folder = shared_data / "formats/subword-nmt"
    text, expected = ((folder / n).read_text("utf-8") for n in ("corpus.en", "corpus.bpe.ref.en"))
    codes = lx.load(folder / "bpe.ref")
    assert codes.subwords(text) == expected
    spelled = [
        t.removesuffix("</w>") if t.endswith("</w>") else t + "@@" for t in codes.tokens(text)
    ]
    assert spelled == expected.split()


def test_both_versions_of_codes(tmp_path):
    (tmp_path / "old").write_text("e s\nes t\nest </w>\n")
    (tmp_path / "new").write_text("#version: 0.2\ne s\nes t</w>\n")
    assert lx.load(tmp_path / "old").tokens("best ester") == [
        *["b", "est</w>"],
        *["est", "e", "r", "</w>"],
    ]
    assert lx.load(tmp_path / "new").tokens("best ester") == [
        "b",
        "est</w>",
        "es",
        "t",
        "e",
        "r</w>",
    ]
    assert lx.load(tmp_path / "new").subwords("Жest\n") == "Ж@@ est\n"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n" + text + "\n\n").replace("\n", "\r\n").encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_files_as_people_save_them(saved, trained, tmp_path):
    trained.save(tmp_path / "t.json")
    trained.save(tmp_path / "t.tiktoken")
    (tmp_path / "t.codes").write_text("#version: 0.2\né s\nés t</w>\n", encoding="utf-8")
    for path in list(tmp_path.iterdir()):
        (tmp_path / "copy").write_bytes(saved(path.read_text("utf-8")))
        clean, copy = (lx.load(file, split="o200k") for file in (path, tmp_path / "copy"))
        assert copy.merges() == clean.merges()


@pytest.mark.parametrize(
    "text", ["", "we row\nwe row\n", '{"model": "a", "text": "b"}\n', "word 12\nthis 3\n"]
)
def test_a_corpus_is_not_taken_for_a_tokenizer(text, tmp_path):
    (tmp_path / "text").write_text(text)
    assert not is_model_file(tmp_path / "text")


def test_damaged_files_give_our_error_or_a_tokenizer(tmp_path):
    rng, bpe = random.Random(3), lx.BPE.train({"abab": 1}, special_tokens=["<s>"])
    bpe.save(tmp_path / "t.json")
    bpe.save(tmp_path / "t.tiktoken")
    sound = [path.read_bytes() for path in sorted(tmp_path.iterdir())]
    sound.append(b"#version: 0.2\ne s\nes t</w>\n")
    outcomes = set()
    for _ in range(300):
        data = bytearray(rng.choice(sound))
        place = rng.randrange(min(len(data), rng.choice([900, 9000])))
        data[place : place + rng.randrange(3)] = rng.choice([b"", b"9", b"-", b" ", b'"', b"\xff"])
        (tmp_path / "t").write_bytes(data)
        try:
            outcomes.add(len(lx.load(tmp_path / "t", split="gpt2").encode("best abab")) > 0)
        except lx.LexiscopeError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_a_mistyped_path_is_never_sent_to_the_hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    assert is_hub_name("openai-community/gpt2")
    assert is_hub_name("Qwen/Qwen2.5-0.5B")
    for path in ["gpt2", "models/mine", "modles/t.json", "./a/b", "../b", "/a", "~/a", "a/b/c"]:
        assert not is_hub_name(path)
        with pytest.raises(lx.InputError, match="does not exist"):
            lx.load(path)
    with pytest.raises(lx.InputError, match="does not exist"):
        lx.load("private/model", lx.LanguageModel)
