import math

import numpy as np
import pytest

import lexiscope as lx
from lexiscope.evaluate.pairs import read_pairs
from lexiscope.evaluate.questions import read_questions
from lexiscope.evaluate.sheets import Sheet
from lexiscope.evaluate.similarity import spearman

VECTORS = lx.Vectors.of(
    ["man", "king", "woman", "queen", "King"],
    [[1, 0, 0], [1, 0, 1], [0, 1, 0], [0.2, 1, 2], [-0.3, 1, 0.7]],
)
PAIRS = "man\tking\t7.5\nman\twoman\t1.5\nking\tqueen\t6.25\nman\tunicorn\t2.0\n"


@pytest.fixture
def file(tmp_path):
    def write(content):
        (tmp_path / "set.txt").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return tmp_path / "set.txt"

    return write


def test_spearman_shares_ranks_among_ties():
    assert spearman(np.array([1, 2, 2, 9]), np.array([1, 3, 2, 4])) == pytest.approx(0.9**0.5)


@pytest.mark.parametrize(
    "content",
    [
        PAIRS,
        PAIRS.encode("utf-16"),
        PAIRS.replace("\t", "  "),
        "Word 1, Word 2, Score\n" + PAIRS.replace("\t", ", ").replace("7.5", "７．５"),
        "My pairs\n\nWord 1,Word 2,Human (mean)\n" + PAIRS.replace("\t", ",") + ",,\n",
        "A;B;Score\r\n" + PAIRS.upper().translate({9: ";", 10: "\r\n", ord("."): ","}),
    ],
)
def test_similarity_however_the_set_was_saved(file, content):
    (result,) = lx.evaluate_vectors(VECTORS, file(content))
    assert (result.score, result.covered, result.total) == (pytest.approx(1), 3, 4)


def test_no_coverage_gives_no_score(file):
    (result,) = lx.evaluate_vectors(VECTORS, file(PAIRS), top=1)
    assert math.isnan(result.score)
    assert result.coverage == 0


def test_analogies_leave_out_every_form_of_the_asked_words(file):
    questions = ": royal\nMan king woman queen\nman king woman elf\n: odd\nman king woman man\n"
    result, _ = lx.evaluate_vectors(VECTORS, file(questions))
    assert (result.score, result.covered, result.total) == (0.5, 2, 3)
    assert [(s.set, s.score) for s in result.sections] == [("royal", 1), ("odd", 0)]


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("similarity", "", "no word pairs"),
        ("similarity", PAIRS + "man\tking\n", "line 5"),
        ("similarity", "man\tking\n" + PAIRS, "line 1"),
        ("similarity", "man\tking\t7.x\n" + PAIRS, "line 1"),
        ("similarity", "man\tking\tseven\n" + PAIRS, "line 1"),
        ("similarity", "cat\tcar\tn/a\n" + PAIRS, "line 1"),
        ("similarity", "new york\tcity\t?\n" + PAIRS, "line 1"),
        ("similarity", "man king 7.5\n" + PAIRS, "line 1"),
        ("similarity", PAIRS.replace("\t", ",").replace(".", ","), "decimal"),
        ("analogy", "", "no analogies"),
        ("analogy", "a b c d\na b c\n", "line 2"),
    ],
)
def test_a_faulty_set_is_refused(file, kind, content, message):
    with pytest.raises(lx.InputError, match=message):
        lx.evaluate_vectors(VECTORS, file(content), kind=kind)


@pytest.mark.parametrize(
    ("name", "size", "first"),
    [
        ("wordsim353.csv", 353, ("love", "sex", 6.77)),
        ("SimLex-999.txt", 999, ("old", "new", 1.58)),
        ("men.txt", 3000, ("sun", "sunlight", 50)),
        ("scws-ratings.txt", 2003, ("Brazil", "nut", 1.1)),
        ("rw.txt", 2034, ("squishing", "squirt", 5.88)),
    ],
)
def test_published_layouts(shared_data, name, size, first):
    pairs = read_pairs(Sheet.read(shared_data / "evaluation" / name))
    assert (len(pairs), pairs[0]) == (size, first)


@pytest.mark.parametrize(
    ("rule", "formula"),
    [
        ("3CosAdd", lambda a, b, c: b - a + c),
        ("3CosMul", lambda a, b, c: (1 + b) * (1 + c) / (1 + a + 2e-6)),
    ],
)
def test_both_rules_equal_their_formulas(file, rule, formula):
    chance = np.random.default_rng(0)
    vectors = lx.Vectors.of([f"w{n}" for n in range(2501)], chance.normal(size=(2501, 8)))
    unit, lines = vectors.matrix / np.linalg.norm(vectors.matrix, axis=1)[:, None], []
    for asked in chance.integers(2501, size=(200, 3)):
        scores = formula(*unit[asked] @ unit.T)
        scores[asked] = -np.inf
        lines.append(" ".join(f"w{n}" for n in [*asked, scores.argmax()]))
    scores = lx.evaluate_vectors(vectors, file("\n".join(lines)), kind="analogy")
    assert {score.metric: score.score for score in scores}[rule] == 1


def test_scores_equal_gensims(shared_data):
    models = pytest.importorskip("gensim.models")
    questions = shared_data / "evaluation" / "questions-words.txt"
    pairs = shared_data / "evaluation" / "wordsim353.tab"
    ours = lx.Vectors.train(lx.Corpus.read("sotu"), epochs=3, lowercase=False)
    theirs = models.KeyedVectors(ours.dim)
    theirs.add_vectors(ours.words, ours.matrix)

    rho = theirs.evaluate_word_pairs(pairs)[1].statistic
    accuracy, sections = theirs.evaluate_word_analogies(questions, restrict_vocab=8000)

    assert lx.evaluate_vectors(ours, pairs)[0].score == pytest.approx(rho, abs=1e-4)
    result, _ = lx.evaluate_vectors(ours, questions, top=8000)
    assert result.covered == len(sections[-1]["correct"]) + len(sections[-1]["incorrect"])
    assert result.score == pytest.approx(accuracy, abs=1e-3)
    assert len(result.sections) == len(read_questions(Sheet.read(questions))) == 14
