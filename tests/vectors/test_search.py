import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.storage.container import write_record

WORDS = ["man", "king", "woman", "queen", "well-known", "-", "c++"]
ROYAL = lx.Vectors.of(
    WORDS, [[1, 0, 0], [3, 0, 3], [0, 1, 0], [0, 2, 2], [1, 1, -1], [0, 0, 0], [-1, 0, 0]]
)


@given(seed=st.integers(0, 10**6), size=st.integers(4, 60), limit=st.integers(0, 70))
def test_search_equals_sorting_every_cosine(seed, size, limit):
    matrix = np.random.default_rng(seed).normal(size=(size, 5))
    unit = [row / np.linalg.norm(row) for row in matrix]
    target = unit[1] - unit[0] + unit[2]
    cosines = {f"w{i}": unit[i] @ target / np.linalg.norm(target) for i in range(3, size)}
    ranked = sorted(cosines, key=cosines.get, reverse=True)[: limit or None]

    found = lx.Vectors.of([f"w{i}" for i in range(size)], matrix).analogy("w0", "w1", "w2", limit)

    assert [n.word for n in found] == ranked
    assert [n.similarity for n in found] == pytest.approx([cosines[w] for w in ranked], abs=1e-5)


@pytest.mark.parametrize(
    "query",
    [
        "king - man + woman",
        "king-man+woman",
        " king -man +woman ",
        "king − man + woman",
        "- man + king + woman +",
        "man : king :: woman",
        "man:king::woman:?",
    ],
)
def test_ways_to_write_an_analogy(query):
    assert ROYAL.similar(query, 1)[0].word == "queen"
    assert sorted(ROYAL.lexicon.terms(query)) == [(-1, "man"), (1, "king"), (1, "woman")]


def test_signs_inside_words_are_not_arithmetic():
    assert ROYAL.lexicon.terms("well-known - c++") == [(1, "well-known"), (-1, "c++")]
    assert ROYAL.lexicon.terms("-") == [(1, "-")]
    with pytest.raises(lx.UnknownWordError, match="king-man"):
        ROYAL.similar("king-man")


@pytest.mark.parametrize(
    ("query", "message"),
    [("", "Give a word"), ("+", "Give a word"), ("man - man", "zero"), ("man : king", "analogy")],
)
def test_queries_with_no_answer(query, message):
    with pytest.raises(lx.SettingError, match=message):
        ROYAL.similar(query)


def test_a_zero_vector_is_near_nothing():
    assert {n.word: n.similarity for n in ROYAL.similar("man", 0)}["-"] == 0
    assert ROYAL.similarity("man", "king") == pytest.approx(0.5**0.5)


@pytest.mark.parametrize(("typed", "meant"), [("qeuen", "queen"), ("KING", "king"), ("mn", "man")])
def test_an_unknown_word_brings_close_spellings(typed, meant):
    with pytest.raises(lx.UnknownWordError, match=f"Close spellings: '{meant}'"):
        ROYAL.similar(typed)


@pytest.mark.parametrize("matrix", [[[1.0]], [1.0, 2.0], [[1.0], [np.nan]], [[1.0], [1e30]]])
def test_a_matrix_that_does_not_fit_is_refused(matrix):
    with pytest.raises(lx.SettingError, match="matrix"):
        lx.Vectors.of(["a", "b"], matrix)


def test_a_saved_model_keeps_both_sets_and_its_spelling_rules(tmp_path):
    trained = lx.Vectors.train(lx.Corpus.from_text("The café isn't open\nThe shop isn't shut"))
    trained.save(tmp_path / "v.lxs")
    loaded = lx.load(tmp_path / "v.lxs", lx.Vectors)
    assert np.array_equal(loaded.context_matrix, trained.context_matrix)
    assert (loaded.losses, loaded.describe()) == (trained.losses, trained.describe())
    assert loaded.similar("CAFE\u0301") == trained.similar("café")
    assert loaded.frequency("Isn’t") == 2
    assert loaded.lexicon.completions("SH") == ["shop", "shut"]


def test_case_is_kept_when_asked():
    vectors = lx.Vectors.train(lx.Corpus.from_text("US and us"), lowercase=False)
    assert vectors.lexicon.row("US") != vectors.lexicon.row("us")


def test_a_file_whose_matrix_does_not_match_its_words_is_refused(tmp_path):
    write_record(tmp_path / "v.lxs", replace(ROYAL, matrix=ROYAL.matrix[:3]).to_record())
    with pytest.raises(lx.InputError, match="damaged"):
        lx.load(tmp_path / "v.lxs")


@pytest.mark.parametrize("dim", [1, 6, 21, 300])
def test_the_sketch_of_a_large_matrix_changes_no_answer(monkeypatch, dim):
    monkeypatch.setattr("lexiscope.vectors.search._NUMBERS_BEFORE_SKETCHING", 0)
    monkeypatch.setattr("lexiscope.vectors.sketch._ROWS_AT_ONCE", 1024)
    chance = np.random.default_rng(0)
    matrix = chance.normal(size=(5003, dim)) * chance.uniform(0.1, 9, (5003, 1))
    matrix[:500] = matrix[0] + chance.normal(0, 0.2, (500, dim))  # closer than the sketch can tell
    matrix[-53:, 0] *= 50  # beyond its levels
    matrix[-1] = 0
    vectors = lx.Vectors.of(map(str, range(5003)), matrix)
    unit = matrix / np.linalg.norm(matrix, axis=1).clip(1e-99)[:, None]
    for row in range(0, 5001, 50):
        found = [near.similarity for near in vectors.similar(str(row))]
        np.testing.assert_allclose(found, np.sort(unit @ unit[row])[-2:-12:-1], atol=1e-6)


@pytest.mark.parametrize("scans", [0, 1000])
def test_scanning_and_indexing_find_the_same_rows(monkeypatch, scans):
    monkeypatch.setattr("lexiscope.vectors.lexicon._SCANS_BEFORE_INDEXING", scans)
    vectors = lx.Vectors.of(["cats", "cat", "猫", "cat", b"\xce"], np.eye(5))
    asked = ["cat", "cats", "ca", "", "猫", "\\xce", "\ud800"]
    assert [vectors.lexicon[word] for word in asked] == [1, 0, None, None, 2, 4, None]


def test_vectors_pickle_after_a_search():
    expected = ROYAL.similar("king")
    assert pickle.loads(pickle.dumps(ROYAL)).similar("king") == expected


def test_an_axis_takes_one_word_or_any_collection_of_them():
    expected = [("queen", pytest.approx(0.5))]
    assert ROYAL.axis("man", "woman", "queen") == expected
    assert ROYAL.axis("man", "woman", np.array(["queen", "queen"])) == expected * 2


@pytest.mark.parametrize("whole", ["peace</w>", " peace"])
def test_a_whole_word_comes_before_a_piece_that_is_spelled_alike(whole, tmp_path):
    vectors = lx.Vectors.of(["peace", whole, "war", "ful"], [[1, 0], [0, 1], [0.1, 1], [1, 0.1]])
    assert vectors.similar("peace")[0].word == "war"
    assert vectors.similar(vectors.lexicon.query_for("peace"))[0].word == "ful"
    (tmp_path / "pairs").write_text("peace war 9\npeace ful 1\n")
    assert lx.evaluate_vectors(vectors, tmp_path / "pairs")[0].score == pytest.approx(1)
