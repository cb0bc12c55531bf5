from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexiscope as lx
import naive_bpe
from lexiscope.tokenize.bpe import pair_counts
from naive_bpe import small_words


def test_the_lecture_at_step_three(lecture):
    history = lecture.history(lx.Corpus.read("low"))
    assert [history.occurrences(step) for step in range(1, 10)] == [9, 9, 9, 7, 7, 6, 6, 6, 5]
    assert history.next_pairs(3, 4) == [
        ("l", "o", 7, True),
        ("o", "w", 7, False),
        ("n", "e", 6, False),
        ("e", "w", 6, False),
    ]
    assert (history.ties(2), history.ties(3)) == (1, 2)
    changed = history.words(3, history.changed(3))
    assert [(" ".join(lecture.vocabulary.texts(ids)), count) for ids, count in changed] == [
        ("n e w est</w>", 6),
        ("w i d est</w>", 3),
    ]
    assert lecture.vocabulary.texts(history.encode(3, "lowest")) == ["l", "o", "w", "est</w>"]
    assert lecture.vocabulary.texts(history.search("est")) == ["est", "est</w>", "newest</w>"]
    tree = history.tree(lecture.vocabulary.id("est</w>"))
    assert [(part.token, part.step) for part in tree.parts] == [("est", 2), ("</w>", 0)]


@settings(max_examples=30)
@given(small_words, small_words, st.booleans(), st.randoms(use_true_random=False))
def test_every_step_equals_starting_afresh(monkeypatch, taught, words, shuffled, rng):
    monkeypatch.setattr(pair_counts, "_CHUNK", 7)
    bpe = lx.BPE.train(dict.fromkeys([*taught, "abc"], 1), merges=12, level="char")
    steps = len(bpe.table)
    if shuffled:
        bpe = replace(bpe, table=bpe.table.take(np.array(rng.sample(range(steps), steps))))
    history = bpe.history(lx.Corpus.from_text(" ".join(words)))
    merges = [(merge.left, merge.right) for merge in bpe.merges()]
    for step in rng.sample(range(steps + 1), steps + 1):
        state = [naive_bpe.encode([*word, "</w>"], merges[:step]) for word in words]
        pairs = naive_bpe.count_pairs(state)
        assert history.tokens[step] == sum(map(len, state))
        shown = [((a, b), n) for a, b, n, _ in history.next_pairs(step, 1000) if n]
        assert shown == pairs.most_common()
        if step < steps:
            assert history.occurrences(step + 1) == pairs[merges[step]]
            assert [p[:2] for p in history.next_pairs(step, 2) if p.chosen] == [merges[step]]


def test_a_replay_finds_what_training_found(trained, sample):
    history = trained.history(lx.Corpus.from_text(sample))
    for merge in trained.merges()[::37]:
        first = history.next_pairs(merge.step - 1, 3)[0]
        assert first == (merge.left, merge.right, merge.count, True)
    assert history.tokens[-1] == len(trained.encode(sample))
    assert history.tokens[200] == len(trained.truncated(200).encode(sample))
    assert history.sizes[[0, -1]].tolist() == [257, 1500]
    with pytest.raises(lx.SettingError, match="steps run"):
        history.next_pairs(-1)
