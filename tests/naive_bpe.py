"""Byte-pair encoding as the lecture describes it: slow, and plainly right."""

from collections import Counter
from itertools import pairwise

from hypothesis import strategies as st

# Every class that a split tells apart, with the awkward members of each.
AWKWARD = [
    *"aeslvrtdmZST019'’.,/!-_ \t\n\r\x0b\x1c\x00\x7f\x85\xa0\u2028\u3000",
    *"ſKǅʰé中кЖ²Ⅷ٣\u0301\u093f😀\u200d",
    *["  ", " the", "'ll", "'RE", "\r\n", "2024", "Camel", "e\u0301", "ﬁ", "İ", "Σ", "한"],
]
awkward_text = st.lists(st.sampled_from(AWKWARD), max_size=60).map("".join)
any_text = st.text(st.characters(exclude_categories=["Cs", "Cn"]), max_size=40)
small_words = st.lists(st.text("abc", min_size=1, max_size=9), min_size=1, max_size=25)


def join(word, pair):
    joined, i = [], 0
    while i < len(word):
        width = 2 if tuple(word[i : i + 2]) == pair else 1
        joined.append("".join(word[i : i + width]))
        i += width
    return joined


def count_pairs(words):
    """A Counter keeps pairs in the order in which they were first seen."""
    pairs = Counter()
    for word in words:
        pairs.update(pairwise(word))
    return pairs


def learn(words, steps, ids=None):
    """Ties go to the lowest of `ids`, or without them to the pair seen first."""
    merges = []
    while len(merges) < steps and (pairs := count_pairs(words)):
        order = sorted(pairs, key=lambda p: (ids[p[0]], ids[p[1]])) if ids else pairs
        best = max(order, key=pairs.get)
        merges.append((*best, pairs[best]))
        words = [join(word, best) for word in words]
        if ids:
            ids["".join(best)] = max(ids.values()) + 1
    return merges


def encode(word, merges):
    ranks = {pair: rank for rank, pair in enumerate(merges)}
    word = list(word)
    while found := [(ranks[pair], i) for i, pair in enumerate(pairwise(word)) if pair in ranks]:
        i = min(found)[1]
        word[i : i + 2] = [word[i] + word[i + 1]]
    return word
