from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.evaluate.labelled import read_labelled
from lexiscope.evaluate.sets import kind_of
from lexiscope.evaluate.sheets import Sheet

VECTORS = lx.Vectors.of(["good", "fine", "bad", "poor"], [[1, 0.1], [1, 0], [-1, 0.1], [-1, 0]])
EXAMPLES = [
    (label, f"a {word}, {word} film no. {n}")
    for n in range(20)
    for label, word in [("pos", "good"), ("neg", "bad")]
]


def saved(row, top=""):
    return top + "".join(
        row.format(label, text, n) + "\n" for n, (label, text) in enumerate(EXAMPLES)
    )


@pytest.mark.parametrize(
    "content",
    [
        saved("{} {}"),
        saved("__label__{} {}"),
        saved("{1}\t{0}", "sentence\tlabel\n"),
        saved('{},"{}"'),
        saved('{2},"{1}",{0}', "Film reviews,,\n\nid,Text,Label\n"),
        saved("{};{}", "Urteil;Satz\n").replace(
            "pos;a good, good film no. 3", "POS;a good, good film no. 3"
        ),
        saved("{} {}").replace("\n", "\r\n\r\n").encode("utf-16"),
    ],
    ids=range(7),
)
def test_labelled_texts_however_they_were_saved(tmp_path, content):
    (tmp_path / "set").write_bytes(content.encode() if isinstance(content, str) else content)
    assert read_labelled(Sheet.read(tmp_path / "set")) == EXAMPLES
    (score,) = lx.evaluate_vectors(VECTORS, tmp_path / "set")
    assert (score.metric, score.score, score.baselines["bag of words"]) == ("accuracy", 1, 1)


@pytest.mark.parametrize("delimiter", "\t;|,")
def test_a_header_settles_texts_that_look_like_pairs_or_analogies(tmp_path, delimiter):
    rows = [
        f"{label}{delimiter}so {text.split()[2]} {n}" for n, (label, text) in enumerate(EXAMPLES)
    ]
    (tmp_path / "set").write_text("\n".join([f"Label{delimiter}Text", *rows]))
    (score,) = lx.evaluate_vectors(VECTORS, tmp_path / "set")
    assert (score.metric, score.score) == ("accuracy", 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no labelled texts"),
        (saved("{} {}") + "pos\n", "line 41"),
        (saved('{},"{}"', "label,text\n") + "pos,good, but long\n", "line 42.*Quote"),
        (saved("{0}\t{0}\t{1}"), "several columns"),
        (saved("__label__{} __label__x {}"), "several labels"),
    ],
    ids=range(5),
)
def test_a_faulty_file_is_refused(tmp_path, content, message):
    (tmp_path / "set").write_text(content)
    with pytest.raises(lx.InputError, match=message):
        lx.evaluate_vectors(VECTORS, tmp_path / "set", kind="classification")


def test_vectors_carry_over_to_words_that_a_bag_has_not_seen(cli, tmp_path):
    VECTORS.save(tmp_path / "v.lxs")
    (tmp_path / "train").write_text("1 good\n1 so good\n1 good one\n0 bad\n0 so bad\n")
    (tmp_path / "test").write_text("1 Fine\n0 poor\n0 so poor\n0 poor poor\n")
    rows = cli("evaluate", "v.lxs", "train", "--test", "test", "--json").rows
    assert [(row["metric"], row["score"], row["coverage"]) for row in rows[:2]] == [
        ("accuracy", 1, 5 / 6),
        ("majority baseline", 0.25, 1),
    ]
    assert rows[2]["score"] < 1


def test_each_published_set_is_told_by_its_content(shared_data):
    for path in (shared_data / "evaluation").iterdir():
        kind = {"stsa": "classification", "ques": "analogy"}.get(path.name[:4], "similarity")
        assert kind_of(Sheet.read(path)) == kind, path.name


def test_a_bag_of_words_on_sst2(shared_data):
    train, dev = (shared_data / "evaluation" / f"stsa.binary.{part}" for part in ("train", "dev"))
    assert len(read_labelled(Sheet.read(train))) == 6920
    baselines = lx.evaluate_vectors(VECTORS, train, test=dev)[0].baselines
    assert baselines["majority"] == 444 / 872
    assert baselines["bag of words"] > 0.75


CELLS = st.sampled_from(
    ["good", "bad", "1", "0", "2,5", "1e99", "label", "text", '"', "", ":", "#", "a b"]
)


@settings(max_examples=400)
@given(
    rows=st.lists(st.lists(CELLS, max_size=5), max_size=8),
    delimiter=st.sampled_from(" \t,;"),
    kind=st.sampled_from([None, "similarity", "analogy", "classification"]),
)
def test_any_file_gives_a_score_or_our_own_error(tmp_path, rows, delimiter, kind):
    (tmp_path / "set").write_text("\n".join(map(delimiter.join, rows)))
    with suppress(lx.LexiscopeError):
        for score in lx.evaluate_vectors(VECTORS, tmp_path / "set", kind=kind):
            assert not abs(score.score) > 1 + 1e-9
            assert 0 <= score.coverage <= 1
