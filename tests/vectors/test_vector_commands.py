from pathlib import Path

import pytest

import lexiscope as lx


@pytest.fixture
def fruit(cli):
    assert cli("train", "skipgram", "fruit", "-o", "v.lxs").status == 0
    return lx.load("v.lxs")


def test_every_flag_reaches_the_trainer(cli):
    given = {"dim": 8, "window": 2, "negative": 3, "sample": 0, "epochs": 4, "min_count": 2}
    given |= {"learning_rate": 0.01, "seed": 5}
    flags = [part for name, v in given.items() for part in (f"--{name.replace('_', '-')}", v)]
    run = cli("train", "skipgram", "-", "-o", "v.lxs", "--no-lowercase", *flags, stdin="A b A b c")
    assert (run.status, run.out) == (0, "")
    assert given.items() <= cli("info", "v.lxs", "--json").rows[0].items()
    assert lx.load("v.lxs").words == ["A", "b"]


def test_similar_and_analogy_print_what_python_gives(cli, fruit):
    near = cli("similar", "v.lxs", "Apples", "--limit", 2, "--json").rows
    assert near == [n._asdict() for n in fruit.similar("apples", 2)]
    expected = [n._asdict() for n in fruit.analogy("like", "apples", "love")]
    assert cli("analogy", "v.lxs", "like", "apples", "love", "--json").rows == expected
    assert cli("similar", "v.lxs", "apples", "-", "like", "+", "love", "--json").rows == expected
    assert cli("similar", "v.lxs", "i").out.startswith("word\tsimilarity\tfrequency\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["similar", "v.lxs", "aples"], "Close spellings: 'apples'"),
        (["similar", "v.lxs", "\x1b[2J"], "has no vector"),
        (["similar", "v.lxs"], "Give a word"),
        (["similar", "v.lxs", "i", "--limit", "-1"], "--limit"),
        (["analogy", "gone.lxs", "a", "b", "c"], "does not exist"),
        (["train", "skipgram", "fruit", "-o", "v.txt"], ".lxs"),
        (["train", "skipgram", "fruit", "-o", "v.lxs", "--min-count", "5"], "--min-count 1"),
    ],
)
def test_errors_are_one_line_and_spare_the_old_file(cli, fruit, arguments, message):
    before = Path("v.lxs").read_bytes()
    error = cli(*arguments).error
    assert message in error
    assert "\x1b" not in error
    assert Path("v.lxs").read_bytes() == before


def test_every_trainer_is_a_command_and_resuming_spares_the_old_file(cli):
    for method, label in [("cbow", "cbow"), ("glove", "glove"), ("svd --weighting log", "svd-l")]:
        assert (
            f"{label} 8-d" in cli("train", *method.split(), "fruit", "--dim", 8, "-o", "v.vec").err
        )
    assert cli("train", "fasttext", "fruit", "--buckets", 999, "-o", "f.bin").status == 0
    resume = ("train", "fasttext", "gustave", "--resume", "f.bin", "-o")
    assert "also an input" in cli(*resume, "f.bin").error
    assert cli(*resume, "g.lxs").status == 0
    assert cli("subwords", "g.lxs", "where", "--json").rows[0]["subword"] == "<wh"
    assert len(cli("similar", "f.bin", "aples", "--first", 2, "--json").rows) == 2
    assert cli("train", "skipgram", "gustave", "--resume", "v.vec", "-o", "s.lxs").status == 0
    assert cli("convert", "s.lxs", "s.bin").status == 0
    places = cli("axis", "s.bin", "apples", "am", "--limit", 2, "--json").rows
    assert places[0]["position"] < 0 < places[1]["position"]
    assert "do not predict" in cli("contexts", "s.bin", "am").error
