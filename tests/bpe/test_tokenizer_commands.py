from pathlib import Path

import numpy as np
import pytest

TEXT = "ﬁve  m²\r\n\r\n\tγάτα <|endoftext|> \\n\x1b[2J  "


@pytest.fixture
def byte(cli, trained):
    trained.save("byte.lxs")
    return "byte.lxs"


@pytest.fixture
def low(cli):
    assert cli("train", "bpe", "low", "--level", "char", "--merges", 9, "-o", "low.lxs").status == 0
    return "low.lxs"


def test_the_lecture(cli, low):
    rows = cli("merges", low, "--json").rows
    assert [row["count"] for row in rows] == [9, 9, 9, 7, 7, 6, 6, 6, 5]
    assert rows[2].items() >= {"step": 3, "left": "est", "right": "</w>"}.items()
    (row,) = cli("encode", low, "--json", stdin="lowest powest").rows
    assert row["tokens"] == ["low", "est</w>", "<UNK>", "o", "w", "est</w>"]
    assert cli("decode", low, stdin=str(row["ids"])).out == "lowest <UNK>owest\n"
    assert cli("encode", low, "--subwords", stdin="lowest").out == "low@@ est\n"
    (row,) = cli("encode", low, "--offsets", "--json", stdin="lowest").rows
    assert (row["starts"], row["ends"]) == ([0, 3], [3, 6])


def test_steps_on_a_corpus(cli, low):
    first = cli("pairs", low, "low", "--step", 3, "--json").rows[0]
    assert first == {"left": "l", "right": "o", "count": 7, "chosen": True}
    rows = cli("merges", low, "--on", "-", "--json", stdin="best").rows
    assert [row["count"] for row in rows[:4]] == [1, 1, 1, 0]
    assert rows[-1]["bytes_per_token"] == 2


@pytest.mark.parametrize("flags", [[], ["--json"], ["--special"]])
@pytest.mark.parametrize("text", [TEXT, "", "\n"])
def test_what_encode_prints_decodes_exactly(cli, byte, flags, text):
    printed = cli("encode", byte, *flags, stdin=text).data
    assert cli("decode", byte, stdin=printed).data == text.encode()


def test_bulk_ids_with_a_separator(cli, byte, trained):
    Path("a.txt").write_bytes(TEXT.encode())
    Path("b.txt").write_text("second")
    cli("encode", byte, "a.txt", "b.txt", "-o", "ids.npy", "--separator", "<|endoftext|>")
    assert np.load("ids.npy").tolist() == [*trained.encode(TEXT), 0, *trained.encode("second")]
    assert cli("decode", byte, "ids.npy").out == TEXT + "<|endoftext|>second"


def test_a_row_for_each_line(cli, byte):
    printed = cli("encode", byte, "--unit", "line", stdin="a b\nc\n").data
    assert cli("decode", byte, "--lines", stdin=printed).out == "a b\nc\n"


def test_stopping_early_saves_and_says_so(cli):
    run = cli("train", "bpe", "-", "--vocab-size", 5000, "-o", "t.json", stdin="ho ho")
    assert "Stopped early at 258 tokens" in run.err
    assert [row["token"] for row in cli("merges", "t.json", "--json").rows] == ["ho", " ho"]


@pytest.mark.parametrize(
    "counts",
    [
        "low 5\r\nlower\t2\r\n\r\nnewest  6\r\nwidest 3",
        'word,count\nlow, 5\n"lower","2"\n,\nnewest,6.0,\nwidest,3\n',
        "\ufeffword;count\nlow;4\nlower;2\nnewest;6\nwidest;3\nlow;1\n",
    ],
)
def test_word_counts_continuing_and_cutting(cli, low, counts):
    options = ["--level", "char", "--word-counts", "--merges", 9]
    cli("train", "bpe", "-", *options, "-o", "counted.lxs", stdin=counts)
    cli("edit", low, "--merges", 4, "-o", "four.lxs")
    cli("train", "bpe", "low", "--from", "four.lxs", "--merges", 5, "-o", "nine.lxs")
    assert len(cli("merges", "four.lxs", "--json").rows) == 4
    for name in ("counted.lxs", "nine.lxs"):
        assert cli("merges", name, "--json").rows == cli("merges", low, "--json").rows


def test_a_folder_stands_for_its_tokenizer_and_is_not_written_over(cli, trained):
    Path("model").mkdir()
    trained.save("model/tokenizer.json")
    assert len(cli("merges", "model", "--json").rows) == len(trained.table)
    for command in (["edit", "model", "-o"], ["convert", "model"]):
        assert "also an input" in cli(*command, "model/tokenizer.json").error


def test_compare(cli, low, byte):
    first, second = cli("compare", low, byte, "--on", "-", "--json", stdin="lowest powest").rows
    assert (first["name"], first["tokens_per_word"], first["unknown_rate"]) == (low, 3, 1 / 6)
    assert (second["unknown_rate"], second["vocabulary"]) == (0, 1500)


@pytest.mark.parametrize(
    ("arguments", "stdin", "named"),
    [
        (["decode", "low.lxs"], "99", "no token 99"),
        (["decode", "low.lxs"], "-1", "no token -1"),
        (["decode", "low.lxs"], "1 2\nthree", "line 2"),
        (["decode", "low.lxs"], '{"ids": [1.5]}', "line 1"),
        (["decode", "low.lxs"], b"\x93NUMPY\x01", "damaged"),
        (["encode", "low.lxs", "--separator", "<x>"], "a", "--separator"),
        (["encode", "low.lxs", "-o", "ids.txt"], "a", ".npy"),
        (["encode", "low.lxs", "missing.txt"], "", "does not exist"),
        (["train", "bpe", "-", "-o", "t.lxs"], "", "empty"),
        (["train", "bpe", "-", "-o", "t.txt"], "a", ".tiktoken"),
        (["train", "bpe", "-", "-o", "t.lxs", "--word-counts"], "a 1\nb", "line 2"),
        (["train", "bpe", "-", "-o", "t.lxs", "--word-counts"], "a 5.000", "plain digits"),
        (["train", "bpe", "-", "-o", "t.lxs", "--word-counts"], "a 5,123", "plain digits"),
        (["train", "bpe", "low", "-o", "low.lxs", "--from", "low.lxs"], "", "also an input"),
        (["edit", "low.lxs", "--merges", 10, "-o", "t.lxs"], "", "0 to 9"),
    ],
)
def test_errors_are_one_line(cli, low, arguments, stdin, named):
    run = cli(*arguments, stdin=stdin)
    assert run.status
    (line,) = run.err.splitlines()
    assert named in line
