"""What goes to mapped files gives the same result as what stays in memory."""

import tracemalloc

import numpy as np
import pytest

import lexiscope as lx
from lexiscope.native.arrays import spread
from lexiscope.ngram import counting
from lexiscope.storage.scratch import Scratch
from lexiscope.vectors.windows import WindowSampler


@pytest.mark.parametrize("prune", [0, 1])
def test_ngrams_counted_into_files_make_the_same_model(texts, tmp_path, monkeypatch, prune):
    corpus = lx.Corpus.read(texts / "lines.txt")
    lx.NgramModel.train(corpus, 4, prune=prune).save(tmp_path / "held.lxs")
    monkeypatch.setattr("lexiscope.storage.scratch.LEAST_MEMORY", 0)
    monkeypatch.setattr(counting, "_ROWS_AT_ONCE", 1000)
    model = lx.NgramModel.train(corpus, 4, prune=prune, memory=300_000, scratch=tmp_path, threads=1)
    assert type(model.trie.words(2).base.obj).__name__ == "mmap"
    model.save(tmp_path / "mapped.lxs")
    assert (tmp_path / "mapped.lxs").read_bytes() == (tmp_path / "held.lxs").read_bytes()
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("method", ["skipgram", "fasttext", "glove", "svd"])
def test_vectors_from_mapped_files_are_the_same(texts, monkeypatch, method):
    corpus = lx.Corpus.read(texts / "lines.txt")
    settings = {"dim": 8, "threads": 1} | ({} if method == "svd" else {"epochs": 1})
    held = lx.Vectors.train(corpus, method, **settings)
    monkeypatch.setattr("lexiscope.storage.scratch.LEAST_MEMORY", 0)
    monkeypatch.setattr("lexiscope.vectors.cooccurrence._TOKENS_AT_ONCE", 1000)
    mapped = lx.Vectors.train(corpus, method, memory=100_000, **settings)
    assert np.array_equal(mapped.matrix, held.matrix)


def test_an_epoch_in_stretches_reads_each_token_once(texts, monkeypatch):
    text = lx.tokenize_corpus(lx.Corpus.read(texts / "lines.txt"))
    visits, draw = np.zeros(len(text.ids)), WindowSampler.draw

    def counted(sampler, ids, starts, ends, seed):
        assert ends.max() - starts.min() < 4000
        visits[spread(starts, ends)] += 1
        return draw(sampler, ids, starts, ends, seed)

    monkeypatch.setattr(WindowSampler, "draw", counted)
    monkeypatch.setattr("lexiscope.vectors.word2vec._STRETCH", 3000)
    lx.Vectors.train(text, dim=8, epochs=2, threads=1)
    assert (visits == 2).all()


def test_ids_beyond_the_limit_take_no_memory(texts, tmp_path):
    text = (texts / "lines.txt").read_bytes()

    def peak(copies):
        (tmp_path / "a.txt").write_bytes(text * copies)
        corpus, scratch = lx.Corpus.read(tmp_path / "a.txt"), Scratch(tmp_path, 1 << 16)
        tracemalloc.start()
        try:
            stats = lx.CorpusStats.of(lx.tokenize_corpus(corpus, threads=1, scratch=scratch))
            return tracemalloc.get_traced_memory()[1], stats
        finally:
            tracemalloc.stop()

    (_, once), (small, _), (large, many) = peak(1), peak(20), peak(80)
    assert large < 1.1 * small
    assert np.array_equal(many.tokenized.ids, np.tile(once.tokenized.ids, 80))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--memory", "lots"], "a size such as"),
        (["--memory", "4"], "a size such as"),
        (["--memory", "10MB"], "at least 400MB"),
        (["--scratch", "nowhere"], "no folder nowhere"),
    ],
)
def test_bad_memory_settings(cli, flags, message):
    assert message in cli("train", "ngram", "fruit", "-o", "a.lxs", *flags).error


def test_a_scratch_folder_that_fails_is_named(tmp_path):
    with pytest.raises(lx.InputError, match=r"scratch files in .*gone"):
        Scratch(tmp_path / "gone", 8).empty(100, np.uint32)
