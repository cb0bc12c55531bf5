import subprocess
import sys
from pathlib import Path

import pytest

import lexiscope as lx
from lexiscope_tui.literal import csv_cell, literal

COMMAND = [sys.executable, "-m", "lexiscope_tui"]
HOSTILE = "[/] \x1b[2J \x1b]52;c;eA==\x07 \u202eabc \x9b1m 漢字"


@pytest.fixture
def fruit(cli):
    assert (
        cli("train", "ngram", "fruit", "-o", "m.lxs", "--order", 2, "--smoothing", "mle").status
        == 0
    )
    return "m.lxs"


def test_stats(cli):
    (row,) = cli("stats", "-", "--json", stdin="The owl\n\nthe owls.\n").rows
    assert [row[key] for key in ("sequences", "tokens", "types", "bytes")] == [2, 5, 4, 18]


def test_search_and_tokenize(cli):
    assert cli("search", "gustave", "i am", "--json").rows == [
        {"left": "", "match": "I am", "right": " Gustave"},
        {"left": "Gustave ", "match": "I am", "right": ""},
    ]
    assert cli("search", "gustave", "so I", "--longest-suffix", "--continuations").out == (
        "token\tcount\nam\t2\nlove\t1\n"
    )
    flags = "--expand-contractions", "--unit", "sentence"
    assert cli("tokenize", *flags, stdin="I can't.\nGo, Al!").out == "i can not .\ngo , al !\n"


def test_ngrams(cli, fruit):
    assert cli("ngrams", fruit, "--context", "I").out == (
        "ngram\tcount\tprob\ni like\t1\t0.5\ni love\t1\t0.5\n"
    )
    (row,) = cli("ngrams", fruit, "--order", 1, "--limit", 1, "--json").rows
    assert (row["ngram"], row["count"], row["prob"]) == ("i", 2, 0.25)


def test_next_generate_and_explain(cli, fruit):
    rows = cli("next", fruit, "I", "--top-k", 1, "--json").rows
    assert [(r["token"], r["prob"], r["decoded_prob"]) for r in rows] == [
        ("like", 0.5, 1),
        ("love", 0.5, 0),
    ]
    assert cli("generate", fruit, "I", "--greedy").out == "I like apples\n"
    (row,) = cli("generate", fruit, "--seed", 3, "--json").rows
    assert row["text"] == lx.generate(lx.load(fruit), seed=3)
    assert cli("explain", fruit, "I", "love", "--json").rows[0]["steps"][0]["facts"]["total"] == 2


def test_the_whole_distribution_sums_to_one(cli):
    assert "fallback" in cli("train", "ngram", "fruit", "-o", "m.lxs").err
    rows = cli("next", "m.lxs", "I", "--limit", 0, "--json").rows
    assert sum(row["prob"] for row in rows) == pytest.approx(1)
    assert sum(row["decoded_prob"] for row in rows if row["token"] != "<unk>") == pytest.approx(1)


def test_an_impossible_sentence_is_named_in_valid_json(cli, fruit):
    run = cli("score", fruit, "--json", stdin="I love oranges\nI love apples")
    assert [(row["perplexity"], row["impossible"]) for row in run.rows] == [
        (pytest.approx(2**0.25), None),
        (None, "love apples"),
    ]
    run = cli("perplexity", fruit, "--json", stdin="I love apples")
    assert (run.rows[0]["tokens"], run.rows[0]["perplexity"]) == (4, None)
    assert "love apples" in run.err


def test_arpa_goes_wherever_a_model_goes(cli):
    Path("text.txt").write_text("Owls hunt\nOwls sleep\n")
    cli("train", "ngram", "text.txt", "-o", "m.lxs", "--tokenizer", "whitespace")
    assert cli("convert", "m.lxs", "m.arpa").status == 0
    assert cli("info", "m.arpa", "--json").rows[0]["ngrams"] == [6, 5, 4]
    ours, theirs = (cli("perplexity", m, "text.txt", "--json").rows[0] for m in ("m.lxs", "m.arpa"))
    assert theirs == pytest.approx(ours)
    assert cli("ngrams", "m.arpa", "--context", "Owls", "--json").rows[0]["count"] is None
    assert cli("score", "m.arpa", "--json", stdin="Owls hunt.").rows[0]["unknown"] == 1
    (row,) = cli("score", "m.arpa", "--tokenizer", "words", "--json", stdin="hunt.").rows
    assert row["tokens"] == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("stats nowhere.txt", "nowhere.txt does not exist"),
        ("stats empty.txt", "empty.txt is empty"),
        ("stat fruit", "Did you mean stats"),
        ("stats m.lxs", "a model, not text"),
        ("stats text.lxs --encoding hex", "no encoding"),
        ("stats fruit --threads 0", "--threads"),
        ("stats fruit --frobnicate", "--frobnicate"),
        ("train ngram fruit -o m.txt", ".lxs or .arpa"),
        ("train ngram fruit -o no/m.lxs", "no folder"),
        ("train ngram text.lxs -o text.lxs", "also an input"),
        ("train ngram fruit -o m.lxs --tokenizer m.lxs", "also an input"),
        ("train ngram fruit -o x.lxs --smoothing interpolation --lambdas a,b", "--lambdas"),
        ("train ngram fruit -o x.arpa --smoothing mle", "ARPA cannot"),
        ("next text.lxs I", "not a model file"),
        ("next m.lxs I --limit -1", "--limit"),
        ("ngrams m.lxs --order 3", "from 1 to 2"),
        ("convert m.lxs m.lxs", "also an input"),
    ],
)
def test_a_users_error_is_one_line(cli, fruit, arguments, cause):
    Path("empty.txt").touch()
    Path("text.lxs").write_text("owls hunt")
    assert cause in cli(*arguments.split()).error
    assert Path("text.lxs").read_text() == "owls hunt"


def test_a_terminal_gets_no_escape_sequences(cli, monkeypatch):
    cli("train", "ngram", "-", "-o", "m.lxs", "--tokenizer", "whitespace", stdin=HOSTILE)
    assert "\x1b[2J" in cli("ngrams", "m.lxs", "--order", 1).out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    table = cli("ngrams", "m.lxs", "--order", 1).out
    assert "\\x1b[2J" in table
    assert len({len(line) + 2 * ("漢字" in line) for line in table.splitlines()}) == 1
    for command in (
        ["generate", "m.lxs", "--greedy"],
        ["ngrams", "m.lxs", "--json"],
        ["stats", HOSTILE],
    ):
        run = cli(*command)
        assert not set("\x1b\x07\u202e\x9b") & set(run.out + run.err)


def test_text_stays_text():
    assert literal("a\tb\n👩‍👧") == "a\\tb\\n👩‍👧"
    assert [csv_cell(value) for value in ("=1+1", "@x", "owl", -1.5)] == [
        "'=1+1",
        "'@x",
        "owl",
        -1.5,
    ]


def test_a_closed_pipe_is_quiet(cli):
    cli("train", "ngram", "-", "-o", "m.lxs", stdin=" ".join(map(str, range(50_000))))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "ngrams", "m.lxs"], **pipes) as process:
        assert process.stdout.readline() == b"ngram\tcount\tprob\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_help_lists_the_commands_without_the_engine():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "List the nearest words by cosine." in run.stdout
    assert " numba" not in run.stderr
    assert " numpy" not in run.stderr


def test_tokens_that_hold_spaces_are_spelled_as_arpa_spells_them(cli):
    assert cli("tokenize", "--tokenizer", "chars", stdin="a %<unk>").out == "a %20 %25 <unk>\n"
    cli("train", "bpe", "likes", "-o", "b.lxs", "--merges", 99)
    assert cli("tokenize", "--tokenizer", "b.lxs", stdin="we love").out == "we %20love\n"
    trained = cli("train", "ngram", "likes", "-o", "m.arpa", "--tokenizer", "b.lxs")
    assert "m.arpa.tokenizer.lxs" in trained.err
    Path("m.arpa.tokenizer.lxs").unlink()
    assert "subwords" in cli("score", "m.arpa", stdin="we love").err


def test_several_corpora_are_searched_and_counted_as_one(cli):
    found = cli("search", "fruit", "gustave", "--json", "--", "I love").rows
    assert [row["right"].split()[0] for row in found] == ["oranges", "natural"]
    listed = cli("stats", "fruit", "gustave", "--commonest", 1, "--json").rows
    assert listed == [{"token": "i", "count": 5}]
