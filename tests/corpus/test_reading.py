import bz2
import gzip
import io
import lzma

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

import lexiscope as lx
from lexiscope.corpus import files

CLEAN = "the café is open\nowls hunt 夜\n"
SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16-be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "blank-rows": ("\n" + CLEAN.replace("\n", "\n \t\n\n")).encode(),
    "no-final-newline": CLEAN.rstrip().encode(),
    "markers": "<s> the café is open </s>\n<s>owls hunt 夜</s>\n".encode(),
    "markers-in-a-line": "<s> the café is open </s> <s> owls hunt 夜 </s> ".encode(),
    "notes.gz": gzip.compress(CLEAN.encode()),
    "notes.bz2": bz2.compress(CLEAN.encode()),
    "notes.xz": lzma.compress(CLEAN.encode()),
}


def sequences(text, unit=None):
    return list(lx.Corpus.from_text(text, unit=unit).sequences())


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    corpus = lx.Corpus.read(tmp_path / name)
    assert list(corpus.sequences()) == CLEAN.splitlines()
    assert lx.CorpusStats.of(corpus).summary()["bytes"] == len(CLEAN.encode())


def test_zstd(tmp_path):
    with xopen(tmp_path / "notes.zst", "wb", threads=0) as file:
        file.write(CLEAN.encode())
    assert list(lx.Corpus.read(tmp_path / "notes.zst").sequences()) == CLEAN.splitlines()


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zst"])
def test_a_damaged_archive_is_named_wherever_it_is_met(tmp_path, ending):
    path = tmp_path / f"notes.{ending}"
    with xopen(path, "wb", threads=0) as file:
        file.write(str(list(range(5000))).encode())
    path.write_bytes(path.read_bytes()[:30] + b"\xff" * 40 + path.read_bytes()[70:])
    for read in (lambda: lx.load(path), lambda: list(lx.Corpus.read(tmp_path).sequences())):
        with pytest.raises(lx.InputError, match=r"Cannot read .*notes"):
            read()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_wrong_encoding_names_the_file_the_line_and_the_flag(tmp_path, pack):
    path = tmp_path / "menu.txt"
    path.write_bytes(pack(b"ok\n" * 300_000 + b"caf\xe9\n"))
    with pytest.raises(lx.InputError, match=r"menu\.txt, line 300001: .*--encoding"):
        list(lx.Corpus.read(path).sequences())
    assert list(lx.Corpus.read(path, encoding="cp1252").sequences())[-1] == "café"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "does not exist"),
        (b"", "is empty"),
        (b" \n\r\n", "is empty"),
        (b"%PDF-1.7\n1 0 obj", "is a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (gzip.compress(CLEAN.encode())[:-9], "Cannot read"),
        (b"\x28\xb5\x2f\xfd broken zstd", "Cannot read"),
    ],
)
def test_what_is_not_text_is_named(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "input").write_bytes(content)
    with pytest.raises(lx.InputError, match=cause):
        list(lx.Corpus.read(tmp_path / "input").sequences())


def test_a_folder_skips_and_names_what_is_not_text(tmp_path):
    for name, content in [
        ("b/2.txt", b"two"),
        ("a.txt", b"one"),
        (".git/HEAD", b"x"),
        ("c.png", b"\0"),
    ]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    lx.NgramModel.train(lx.Corpus.read("fruit")).save(tmp_path / "model.arpa")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    progress = lx.Progress()
    (block,) = lx.Corpus.read(tmp_path).blocks(progress)
    assert block.texts() == ["one", "two"]
    assert ".git (hidden)" in progress.notes[0]
    assert "model.arpa (a model)" in progress.notes[0]
    assert "c.png (not text)" in progress.notes[0]
    assert list(lx.Corpus.read(tmp_path / "*.txt").sequences()) == ["one"]


documents = st.lists(st.text("ab é夜.A\n\n\r\t", max_size=60), min_size=1, max_size=4)


@given(documents, st.sampled_from(["line", "paragraph", "sentence", "file"]), st.integers(4, 20))
def test_where_blocks_are_cut_changes_nothing(monkeypatch, texts, unit, chunk):
    def read():
        blocks = list(lx.Corpus.from_text([*texts, "end"], unit=unit).blocks())
        return [
            (text, opens) for b in blocks for text, opens in zip(b.texts(), b.opens, strict=True)
        ]

    whole = read()
    with monkeypatch.context() as patch:
        patch.setattr(files, "CHUNK_BYTES", chunk)
        assert read() == whole
    if unit == "line":
        assert [text for text, _ in whole[:-1]] == [
            line for text in texts for line in text.splitlines() if line.strip()
        ]


@given(documents, st.integers(4, 20))
def test_exact_passages_are_the_documents(monkeypatch, texts, chunk):
    monkeypatch.setattr(files, "CHUNK_BYTES", chunk)
    found = []
    for block in lx.Corpus.from_text(texts).passages(exact=True):
        for text, opens in zip(block.texts(), block.opens, strict=True):
            found.append(text if opens else found.pop() + text)
    assert found == texts


@pytest.mark.parametrize("unit", ["line", "file"])
@pytest.mark.parametrize("rule", ["words", "whitespace", "chars"])
def test_a_long_sequence_is_tokenized_the_same_in_parts(monkeypatch, rule, unit):
    line = "Dr. Lee isn’t at www.a.com or J. K. in é夜 <unk> the end. " * 30
    corpus = lx.Corpus.from_text([f"short\n{line}\n\n \nb\n{line}", "x" * 200, line], unit=unit)

    def tokenized(tokenizer):
        tokens = lx.tokenize_corpus(corpus, tokenizer)
        columns = [column.tolist() for column in (tokens.ids, tokens.bounds, tokens.opens)]
        return tokens.tokenizer, (columns, tokens.text_bytes)

    known, whole = tokenized(rule)
    for chunk in (5, 16, 37):
        monkeypatch.setattr(files, "CHUNK_BYTES", chunk)
        assert tokenized(rule)[1] == tokenized(known)[1] == whole


@pytest.mark.parametrize("text", ["a", "é", "ab", "夜"])
def test_a_file_shorter_than_a_byte_order_mark(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text.encode())
    assert list(lx.Corpus.read(tmp_path / "a.txt").sequences()) == [text]


@given(st.text("a é夜\n\r\ufeff"), st.sampled_from(["utf-8", "utf-16-le"]), st.integers(4, 9))
def test_a_chunk_may_end_inside_a_character_or_a_line_ending(monkeypatch, text, encoding, chunk):
    monkeypatch.setattr(files, "CHUNK_BYTES", chunk)
    file = files.TextFile("a.txt", f"\ufeff{text}".encode(encoding))
    assert b"".join(file.utf8_chunks(exact=True)).decode() == file.text(exact=True) == text
    clean = io.StringIO(text, newline=None).read()
    assert b"".join(file.utf8_chunks()).decode() == file.text() == "".join(file.lines()) == clean


@pytest.mark.parametrize("text", ["BZh is how bzip2 files start", "%PDF-1.7 is a version", "a\0b"])
def test_a_string_is_never_taken_for_another_kind_of_file(text):
    assert sequences(text) == sequences("\ufeff" + text) == [text]


def test_paragraphs_join_hard_wrapped_lines():
    assert sequences("one\n  two \n \nthree\n", "paragraph") == ["one two", "three"]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Smith met John F. Kennedy in the U.S. Senate.", "So did I.", "Why?", "Because!"],
        ['He said "Stop."', '"Why?" she asked.', "It cost $3.50, e.g. Monday's, etc. and more."],
        ["See No. 5, of Jan. 12, 1901.", "Then it was over.", "20 people came."],
        ["Он ушёл.", "А. С. Пушкин остался."],
        ["他走了。", "你呢？", "好！"],
        ["वह गया।", "هل أنت هنا؟", "نعم."],
    ],
)
def test_sentences(expected):
    assert sequences(" ".join(expected), "sentence") == expected
    assert sequences(" ".join(expected).replace(" ", "\n"), "sentence") == expected


def test_the_default_corpus_has_two_million_words():
    stats = lx.CorpusStats.of(lx.Corpus.read("sotu"))
    assert 2_000_000 < stats.summary()["tokens"] < 2_400_000
    assert stats.commonest(0, 1)[0][0] == "the"


def test_statistics_recover_a_known_law():
    counts = {f"w{rank}": round(20_000 / rank) for rank in range(1, 400)}
    words = np.random.default_rng(0).permutation(np.repeat(list(counts), list(counts.values())))
    stats = lx.CorpusStats.of(lx.Corpus.from_text(" ".join(words)))
    assert stats.summary()["zipf_exponent"] == pytest.approx(1, abs=0.01)
    assert stats.heaps.y.tolist() == [len(set(words[:n])) for n in stats.heaps.x]
    rare = sum(count for count in counts.values() if count < 100)
    assert stats.cutoff(100) == (100, 201, rare / len(words))


def test_a_glob_that_matched_nothing_is_not_taken_for_some_other_corpus(tmp_path):
    with pytest.raises(lx.SettingError, match="Name a corpus"):
        lx.Corpus.read(*tmp_path.glob("*.txt"))
