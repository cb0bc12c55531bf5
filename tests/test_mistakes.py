"""What people get wrong in Python either works, or is named in one line."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import lexiscope as lx
from lexiscope.storage import container

STORED = sorted((Path(__file__).parent / "stored").glob("*.lxs"))


@pytest.fixture(scope="module")
def names():
    corpus = lx.Corpus.read("likes")
    return {
        "lx": lx,
        "corpus": corpus,
        "bpe": lx.BPE.train(corpus, 300),
        "model": lx.NgramModel.train(corpus),
        "vectors": lx.Vectors.of(["cat", "dog", "tax"], [[1, 0], [1, 1], [0, 1]]),
    }


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("lx.NgramModel.train('a.txt')", "Expected a Corpus, not str. Make one with Corpus.read"),
        ("lx.BPE.train(['a b'])", "Train on a Corpus, or on a mapping"),
        ("model.perplexity('a b')", "Corpus.from_text"),
        ("lx.BPE.train(corpus, special_tokens='<e>')", "as a list of strings"),
        ("lx.Vectors.train(corpus, vector_size=8)", "no --vector-size. It has --dim, --window"),
        ("lx.Decoding(top_k=0.9)", "For a share, use --top-p."),
        ("lx.Corpus.read(corpus)", "Corpus.read takes paths, not Corpus."),
        ("model.next('we').top(-1)", "--limit must be 0 (all) or more."),
        ("vectors[0]", "A word is a string."),
        ("lx.Words().encode('a b')", "has no vocabulary yet"),
        ("lx.encode_documents(lx.Words(), corpus)", "has no vocabulary yet"),
    ],
)
def test_a_mistake_is_named(names, call, message):
    with pytest.raises(lx.LexiscopeError, match=re.escape(message)):
        eval(call, names)


def test_numpys_numbers_and_arrays_pass_for_pythons(names):
    def trained(order, lambdas, closed):
        options = {"lambdas": lambdas, "closed_vocabulary": closed}
        return lx.NgramModel.train(names["corpus"], order, "interpolation", **options).score("we")

    assert trained(np.int64(2), np.array([0.75, 0.25]), np.True_) == trained(2, [0.75, 0.25], True)
    assert names["bpe"].decode(np.array(names["bpe"].encode("we love"), np.uint16)) == "we love"


def test_a_list_of_paths_is_read_as_the_paths_are(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(name)
    for paths in (sorted(tmp_path.iterdir()), (tmp_path / name for name in "ab")):
        assert list(lx.Corpus.read(paths).sequences()) == ["a", "b"]


def test_a_limit_of_zero_is_all_as_it_is_in_a_command(names):
    corpus, model = names["corpus"], names["model"]
    assert len(model.next("we").top(0)) == model.tokenizer.size  # with </s>, and without <unk>
    index, history = lx.CorpusIndex.of(corpus), names["bpe"].history(corpus)
    assert index.continuations("we", 0) == index.continuations("we", 1000) != []
    assert history.next_pairs(0, 0) == history.next_pairs(0, 10**6)


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_model_in_a_large_file_pickles(path, monkeypatch, tmp_path):
    monkeypatch.setattr(container, "_CHECK_AT_ONCE", 0)
    pickle.loads(pickle.dumps(lx.load(path))).save(tmp_path / "copy.lxs")
    lx.load(path).save(tmp_path / "original.lxs")
    assert (tmp_path / "copy.lxs").read_bytes() == (tmp_path / "original.lxs").read_bytes()


def test_an_unknown_word_can_be_told_of_by_another_process():
    error = lx.UnknownWordError("cta", ["cat"])
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), copy.suggestions) == (str(error), ["cat"])


def test_nothing_that_a_program_holds_can_spoil_a_search():
    matrix = np.array([[1, 0], [1, 1], [0, 1]], np.float32)
    vectors = lx.Vectors.of(["tax", "dog", "cat"], matrix)
    expected = vectors.similar("tax")
    matrix *= 3
    vectors.words.sort()
    with pytest.raises(ValueError, match="read-only"):
        vectors.matrix[0] = 0
    assert all(vectors.similar("tax") == expected for _ in range(100))  # past the first scans
