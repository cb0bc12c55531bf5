from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.language.markers import exact_phrase
from lexiscope.ngram import counting
from lexiscope.ngram.count_column import CountColumn
from lexiscope.ngram.rows import bigram_grid, measure_ngrams
from naive_ngrams import Naive, as_text, sentences


def counted(model, n, **filters):
    return {row.tokens: row.count for row in lx.NgramTable(model, n, **filters)}


@given(sentences, st.integers(1, 9), st.sampled_from([1, 5, 1000]))
def test_counts_equal_a_counter_however_they_are_sharded(monkeypatch, lines, order, shard):
    monkeypatch.setattr(counting, "SHARD_POSITIONS", shard)
    model, naive = (
        lx.NgramModel.train(lx.Corpus.from_text(as_text(lines)), order),
        Naive(lines, order),
    )
    for n in range(1, order + 1):
        expected = {g: count for g, count in naive.counts.items() if len(g) == n}
        assert counted(model, n) == expected
        assert model.counts.counts_of_counts(n)[1:4] == [
            Counter(expected.values())[k] for k in (1, 2, 3)
        ]


def test_large_groups_counts_and_vocabularies():
    random = np.random.default_rng(0)
    words = [f"w{id}" for id in random.zipf(1.2, 60_000) % 9000] + ["x"] * 70_000
    model = lx.NgramModel.train(lx.Corpus.from_text(" ".join(words)), 3, boundaries=False)
    expected = Counter(zip(words, words[1:], words[2:], strict=False))
    rows = list(lx.NgramTable(model, 3))
    assert {row.tokens: row.count for row in rows} == expected
    assert [row.count for row in rows] == sorted(expected.values(), reverse=True)
    assert model.next("x x").probabilities.sum() == pytest.approx(1)


@given(st.lists(st.sampled_from([0, 1, 2, 3, 65534, 65535, 65536, 2**40]), min_size=1), st.data())
def test_a_column_holds_counts_of_any_size(values, data):
    counts = np.repeat(values, data.draw(st.sampled_from([1, 300])))
    cut = data.draw(st.integers(0, len(counts)))
    column = CountColumn.of(counts)
    assert column.take(np.arange(-1, len(counts))).tolist() == [0, *counts]
    assert column.between(cut, len(counts)).tolist() == counts[cut:].tolist()
    tally = column.tally(np.array([0, cut, len(counts)], np.uint32), np.array([0, 1, 1, -1]))
    for i, part in enumerate([counts[:cut], counts[cut:], counts[cut:], counts[:0]]):
        expected = part.sum(), (part == 1).sum(), (part == 2).sum(), (part > 2).sum()
        assert tuple(field[i] for field in tally) == expected


@given(sentences, st.lists(st.sampled_from(["a", "b", "*", "<s>", "</s>"]), min_size=1, max_size=3))
def test_patterns_select_what_they_spell(lines, pattern):
    model = lx.NgramModel.train(lx.Corpus.from_text(as_text(lines)), 3)
    expected = {
        g: count
        for g, count in Naive(lines, 3).counts.items()
        if len(g) == 3 and all(p in ("*", w) for p, w in zip(pattern, g, strict=False))
    }
    assert counted(model, 3, pattern=" ".join(pattern)) == expected
    twice = {g: count for g, count in expected.items() if count == 2}
    assert counted(model, 3, pattern=" ".join(pattern), min_count=2, max_count=2) == twice


def test_a_context_lists_its_zeros_on_request():
    model = lx.NgramModel.train(lx.Corpus.read("fruit"), 2, "laplace")
    rows = {row.ngram: row for row in lx.NgramTable(model, context="I love", unseen=True)}
    assert rows["love oranges"][1:] == (1, 1.0, 2 / 8)
    assert rows["love apples"][1:] == (0, 0.0, 1 / 8)
    assert sum(row.prob for row in rows.values()) == pytest.approx(1)
    assert [[row.count for row in line] for line in bigram_grid(model, "<s> i love")] == [
        [2, 0],
        [0, 1],
        [0, 0],
    ]


def test_sorts_and_collocations():
    text = "new york is big\nthe cat is big\nthe dog is old\nnew york is the place\nthe new cat"
    model = lx.NgramModel.train(lx.Corpus.from_text(text), 2)
    rising = [row.prob for row in lx.NgramTable(model, sort="prob", reverse=True)]
    assert rising == sorted(rising)
    best = lx.NgramTable(model, sort="pmi", min_count=2).rows(0, 1)[0]
    assert best.ngram == "new york"


def test_association_agrees_with_nltk():
    measures = pytest.importorskip("nltk.metrics").BigramAssocMeasures
    model = lx.NgramModel.train(lx.Corpus.from_text("a b a b c a b c c d a d"), 2, boundaries=False)
    bigram = np.array([model.tokenizer.encode("a b")], np.uint32)
    margins = 3, (4, 3), 12
    assert measure_ngrams(model, bigram, "pmi") == pytest.approx(measures.pmi(*margins))
    expected = measures.likelihood_ratio(*margins)
    assert measure_ngrams(model, bigram, "association") == pytest.approx(expected)


def test_counting_can_be_cancelled():
    def cancel_when_counting(progress):
        if progress.stage.startswith("Counting"):
            progress.cancel()

    with pytest.raises(lx.CancelledError):
        lx.NgramModel.train(lx.Corpus.read("fruit"), progress=lx.Progress(cancel_when_counting))


def test_a_sequence_that_cannot_fit_in_memory_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("lexiscope.native.memory.memory_limit", lambda: 10**8)
    with (tmp_path / "huge.txt").open("wb") as file:
        file.write(b"owls hunt\n" * 1000)
        file.truncate(3 * 10**9)
    with pytest.raises(lx.SettingError, match=r"long sequence needs over 0\.3 GB of memory"):
        lx.NgramModel.train(lx.Corpus.read(tmp_path / "huge.txt"))


@pytest.mark.parametrize("kind", ["words", "chars", "byte", "char"])
def test_every_row_can_be_named_exactly(kind):
    corpus = lx.Corpus.from_text("* a {a} 5% γ\n  the } * \t<unk> {")
    tokenizer = lx.BPE.train(corpus, merges=6, level=kind) if kind in ("byte", "char") else kind
    model = lx.NgramModel.train(corpus, 3, tokenizer=tokenizer)
    for ids in lx.NgramTable(model).ngrams(0, 99).tolist():
        pattern = exact_phrase(model.tokenizer, ids[:2]) + " *"
        assert ids in lx.NgramTable(model, pattern=pattern).ngrams(0, 99).tolist()


@given(sentences, st.integers(0, 1), st.randoms())
def test_rows_find_their_contexts_in_any_order(lines, prune, random):
    trie = lx.NgramModel.train(lx.Corpus.from_text(as_text(lines)), 3, prune=prune).trie
    for n in (2, 3):
        rows = random.sample(range(trie.length(n)), trie.length(n) // 2)
        for order in (rows, sorted(rows)):
            expected = trie.first_children(n - 1).searchsorted(order, side="right") - 1
            assert trie.contexts_of(n, np.array(order, np.int64)).tolist() == expected.tolist()
