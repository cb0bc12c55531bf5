"""The stops: the examples of Gustave Cortal's lecture on n-grams, and of Kuan-Hao Huang's on word
vectors, tokenization and language models."""

from dataclasses import dataclass, field
from typing import Any

from lexiscope_tui.panes.base import View


@dataclass(frozen=True)
class Stop:
    title: str
    words: str
    """Three lines at 80 columns. Keys stand between backticks."""
    corpus: str
    pane: str
    view: View = field(default_factory=dict)
    recipes: dict[str, dict[str, Any]] = field(default_factory=dict)


def _ngrams(order: int, method: str, **more: object) -> dict[str, dict[str, Any]]:
    return {"language": {"order": order, "method": method, **more}}


_SENTENCES = [
    "The dog is barking at the stranger in the yard.",
    "Cats upon they chairs sleeping their dreams fall.",
    "Plorp zix flanned the quibble through treemunk.",
]

STOPS = [
    Stop(
        "Tokens",
        "A tokenizer cuts text into tokens. These rules lower the case and split off "
        "punctuation, yet keep “dr.”, “isn't”, the address and the date whole. Press `t` for "
        "another tokenizer. Every stop is the real app: `?` explains its keys.",
        "smith",
        "corpus",
    ),
    Stop(
        "The vocabulary",
        "Two million words of State of the Union addresses. Plots show Zipf's law, the growth "
        "of the vocabulary, and how much of the text a minimum count turns into <unk>. On a "
        "small screen, `→` brings up each in turn.",
        "sotu",
        "corpus",
    ),
    Stop(
        "Byte-pair encoding",
        "Four words, spelled out. The pair e + s occurs 9 times and nothing beats it, so it is "
        "merged first. Press `→` for each of the nine merges, `←` to take one back, or `Space` to "
        "play them all.",
        "low",
        "bpe",
        {"step": 0, "sentence": "lowest"},
    ),
    Stop(
        "Words never seen",
        "After nine merges, a new word is cut into known parts: lowest is low and est</w>. The "
        "letter p was never seen, so powest starts with <UNK>. Press `i` to try a word of your "
        "own, and `Esc` to leave the box.",
        "low",
        "bpe",
        {"step": 9, "sentence": "lowest powest"},
    ),
    Stop(
        "Counting bigrams",
        "In these three sentences “I” occurs 3 times, and “am” follows it twice, so "
        "P(am | I) = 2/3. Press `↓` for the other words that could follow, `m` for a grid of "
        "every bigram, or `/` to ask about another word.",
        "gustave",
        "ngrams",
        {"query": {"text": "I"}},
    ),
    Stop(
        "The chain rule",
        "A sentence's probability is the product of each token's, given the one before: "
        "2/3 × 2/3 × 1/2 × 1/2 = 1/9. Perplexity is that to the power −1/4, for its 4 tokens: "
        "1.732. Press `←` and `→` to see where each factor comes from.",
        "gustave",
        "score",
        {"sentences": ["I am Gustave"]},
    ),
    Stop(
        "The zero",
        "This model has read only “I like apples” and “I love oranges”. It never saw “love "
        "apples”, and that one zero makes the whole sentence impossible. Press `s` to smooth the "
        "counts, and it becomes possible.",
        "fruit",
        "score",
        {"sentences": ["I love apples"]},
    ),
    Stop(
        "Add one",
        "Laplace smoothing adds α = 1 to every count. With the five words as the vocabulary, "
        "P(apples | love) = (0 + 1) / (1 + 5) = 1/6. Press `a` or `A` to move α, and `t` to count "
        "</s> and <unk> too, as other textbooks do.",
        "fruit",
        "ngrams",
        {"query": {"text": "love apples"}},
        _ngrams(2, "laplace", closed=True, boundaries=False),
    ),
    Stop(
        "A test set",
        "With </s> and <unk>, V is 7, and each unseen sentence gets 1/432. A test set's "
        "perplexity is their product to the power −1/8, for its 8 tokens: 4.559. Lower is "
        "better. Press `A` for a smaller α, or `s` for another method.",
        "fruit",
        "score",
        {"sentences": ["I love apples", "I like oranges"]},
        _ngrams(2, "laplace"),
    ),
    Stop(
        "Interpolation",
        "Or mix the orders, by weights λ of 0.6, 0.3 and 0.1. Only the unigram gives “apples” "
        "anything, so the sum is 0.1 × 1/6. Press `w` for the working in full, `t` for other "
        "weights, and `s` for the back-off methods.",
        "fruit",
        "ngrams",
        {"query": {"text": "I love apples"}},
        _ngrams(3, "interpolation", lambdas=[0.6, 0.3, 0.1], closed=True, boundaries=False),
    ),
    Stop(
        "Scoring text",
        "A real model, of 5-grams, ranks a good sentence above a jumble, and that above nonsense. "
        "Press `↓` to read each one, `/` to type your own, and `Tab` to compare every order and "
        "method by perplexity on held-out text.",
        "sotu",
        "score",
        {"sentences": _SENTENCES, "sentence": 0},
    ),
    Stop(
        "Entropy",
        "After “drive” four words are equally likely. So the entropy is H = 2 bits, and the "
        "perplexity 2^H = 4 is the number of choices. Press `Tab` to accept one: only the end of "
        "the sentence can follow, and H is 0.",
        "likes",
        "complete",
        {"text": "we drive "},
        {"neural": {}},
    ),
    Stop(
        "Longer contexts",
        "To write, a model draws a token and goes on. A unigram model sees no context, so its "
        "sample is a heap of words. Press `n` for bigrams, then trigrams, and see it make more "
        "sense and copy more. `^G` draws again.",
        "sotu",
        "complete",
        {"text": "we ", "strategy": "temperature", "values": {"temperature": 1.0}},
        _ngrams(1, "mle"),
    ),
    Stop(
        "Decoding",
        "There are other ways to pick a token. Greedy takes the likeliest; top-k and top-p cut "
        "off the tail and draw from the rest. Press `←` or `→` for another strategy, `+` or `-` "
        "for its setting, and `Tab` to accept a token.",
        "sotu",
        "complete",
        {"text": "the state of the union is "},
    ),
    Stop(
        "A neural model",
        "Counting gives both sentences zero. The network beside it has learned that “love” "
        "keeps the same company as “like”, so apples cost it fewer bits than trucks. Press `↓` to "
        "read the other, and `E` for the network's word vectors.",
        "likes",
        "score",
        {"sentences": ["I love apples", "I love trucks"]},
    ),
    Stop(
        "Word vectors",
        "Skip-gram learns a vector for each word by predicting the words around it, so like words "
        "lie close, by cosine. Press `Enter` to walk to a neighbour, `s` for views such as the "
        "softmax, and `t` for CBOW, GloVe, fastText or SVD.",
        "sotu",
        "vectors",
        {"text": "peace"},
    ),
    Stop(
        "Analogies",
        "He is to his as she is to what? The answer is the word nearest his − he + she, and the "
        "map draws both steps. Press `/` for another, or `E` to score the vectors on WordSim-353. "
        "For homework, `O` takes sentences of your own.",
        "sotu",
        "vectors",
        {"text": "he : his :: she", "beside": "Map"},
    ),
]
