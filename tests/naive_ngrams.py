"""The smoothing methods as a textbook would compute them: dictionaries and exact fractions."""

from collections import Counter
from fractions import Fraction
from functools import cache

from hypothesis import strategies as st

FLOOR = Fraction(1, 10**6)

sentences = st.lists(
    st.lists(st.sampled_from("abcde"), min_size=1, max_size=7), min_size=1, max_size=12
)


def as_text(lines):
    return "\n".join(" ".join(line) for line in lines)


class Naive:
    def __init__(self, lines, order, prune=0):
        self.order, self.prune = order, prune
        self.counts = Counter()
        for line in lines:
            marked = ("<s>", *line, "</s>")
            for n in range(1, order + 1):
                self.counts.update(marked[i : i + n] for i in range(len(marked) - n + 1))
        del self.counts["<s>",]
        self.vocabulary = sorted({g[0] for g in self.counts if len(g) == 1} | {"<unk>"})
        self.uniform = Fraction(1, len(self.vocabulary))
        for name in ("adjusted", "discounts", "katz", "stupid_score", "kneser_ney"):
            setattr(self, name, cache(getattr(self, name)))

    def followers(self, h):
        return {w: self.counts[*h, w] for w in self.vocabulary if self.counts[*h, w]}

    def kept(self, h):
        return {w: c for w, c in self.followers(h).items() if c > self.prune or not h}

    def total(self, h):
        return sum(self.followers(h).values())

    def unigram(self, w):
        return (1 - FLOOR) * Fraction(self.counts[w,], self.total(())) + FLOOR * self.uniform

    def mle(self, h, w):
        return Fraction(self.counts[*h, w], self.total(h) or 1)

    def laplace(self, h, w, alpha=1):
        return Fraction(self.counts[*h, w] + alpha) / (self.total(h) + alpha * len(self.vocabulary))

    def interpolation(self, h, w, lambdas):
        seen = [h[i:] for i in range(len(h) + 1) if self.total(h[i:])]
        weights = [(1 - FLOOR) * lambdas[-len(context) - 1] for context in seen]
        mixed = sum(weight * self.mle(c, w) for weight, c in zip(weights, seen, strict=True))
        return (mixed + FLOOR * self.uniform) / (sum(weights) + FLOOR)

    def witten_bell(self, h, w):
        if not h:
            return self.unigram(w)
        below, types = self.witten_bell(h[1:], w), len(self.followers(h))
        return (self.counts[*h, w] + types * below) / (self.total(h) + types) if types else below

    def stupid_score(self, h, w):
        if not h:
            return self.unigram(w)
        return self.mle(h, w) if w in self.kept(h) else Fraction(2, 5) * self.stupid_score(h[1:], w)

    def stupid_backoff(self, h, w):
        return self.stupid_score(h, w) / sum(self.stupid_score(h, v) for v in self.vocabulary)

    def good_turing(self, n):
        """The share of each small count that Katz keeps."""
        t = Counter(count for g, count in self.counts.items() if len(g) == n)
        if not all(t[r] for r in range(1, 7)) or 6 * t[6] >= t[1]:
            return {}
        top = Fraction(6 * t[6], t[1])
        kept = {r: (Fraction((r + 1) * t[r + 1], r * t[r]) - top) / (1 - top) for r in range(1, 6)}
        return kept if all(0 < d <= 1 for d in kept.values()) else {}

    def katz(self, h, w):
        if not h:
            return self.unigram(w)
        seen, shares = self.kept(h), self.good_turing(len(h) + 1)
        if not seen:
            return self.katz(h[1:], w)
        discounted = {v: c * shares.get(c, 1) for v, c in seen.items()}
        if discounted == seen:
            discounted = {v: c - Fraction(1, 2) for v, c in seen.items()}
        if w in seen:
            return Fraction(discounted[w]) / self.total(h)
        freed = 1 - Fraction(sum(discounted.values())) / self.total(h)
        return freed * self.katz(h[1:], w) / (1 - sum(self.katz(h[1:], v) for v in seen))

    def adjusted(self, g):
        if len(g) == self.order or g[0] == "<s>":
            return self.counts[g]
        return sum((v, *g) in self.counts for v in ["<s>", *self.vocabulary])

    def discounts(self, n):
        t = Counter(self.adjusted(g) for g in self.counts if len(g) == n)
        if all(t[k] for k in (1, 2, 3, 4)):
            y = Fraction(t[1], t[1] + 2 * t[2])
            found = [k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3)]
            if all(0 < d <= k for k, d in enumerate(found, 1)):
                return [0, *found]
        return [0, Fraction(1, 2), 1, Fraction(3, 2)]

    def kneser_ney(self, h, w):
        below = self.kneser_ney(h[1:], w) if h else self.uniform
        total = sum(self.adjusted((*h, v)) for v in self.followers(h))
        if not total:
            return below
        own = {v: self.adjusted((*h, v)) for v in self.kept(h)}
        own = {
            v: Fraction(a - self.discounts(len(h) + 1)[min(a, 3)]) / total for v, a in own.items()
        }
        return own.get(w, 0) + (1 - sum(own.values())) * below

    def context(self, words):
        known = ["<s>", *(w if w in self.vocabulary else "<unk>" for w in words)]
        return tuple(known[max(len(known) - self.order + 1, 0) :])
