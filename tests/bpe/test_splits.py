import random

import pytest
import regex
from hypothesis import given, settings

from lexiscope.corpus.spans import Block
from lexiscope.tokenize.bpe import splits
from naive_bpe import AWKWARD, any_text, awkward_text


def cut(texts, pattern, **options):
    pieces = splits.cut(Block.of_texts(texts), pattern, **options)
    found = pieces.texts()
    return [found[a:b] for a, b in zip(pieces.bounds, pieces.bounds[1:], strict=False)]


@pytest.fixture(scope="module")
def real_patterns():
    """tiktoken's own, taken without its vocabularies."""
    public = pytest.importorskip("tiktoken_ext.openai_public")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(public, "load_tiktoken_bpe", lambda *_, **__: {})
        patterns = {
            name: getattr(public, f"{name}_base")()["pat_str"] for name in ("cl100k", "o200k")
        }
    # `$` is the very end to tiktoken's engine.
    return {n: p.replace("$", r"\Z") for n, p in {**patterns, "gpt2": public.r50k_pat_str}.items()}


@pytest.mark.parametrize("name", splits.SPLITS)
@settings(max_examples=100)
@given(first=awkward_text, second=any_text)
def test_scanner_equals_its_pattern(name, first, second):
    pattern, texts = splits.SPLITS[name].pattern, [first, second, second + first]
    assert cut(texts, pattern) == [regex.findall(pattern, text) for text in texts]


@pytest.mark.parametrize("name", splits.SPLITS)
def test_scanner_equals_the_real_pattern_on_long_texts(name, real_patterns, sample):
    rng = random.Random(1)
    plain = [*"aabbZZ0011..,-  ", "word ", "'s"]
    texts = [sample[::-1][:20_000], sample[:20_000]]
    for alphabet in (AWKWARD, plain, plain[:-1] * 9 + AWKWARD):
        texts += ["".join(rng.choices(alphabet, k=rng.randrange(200))) for _ in range(400)]
    ours = splits.SPLITS[name].pattern
    assert cut(texts, ours) == [regex.findall(real_patterns.get(name, ours), t) for t in texts]


@given(awkward_text)
def test_words_and_digits(text):
    assert cut([text], splits.WORDS.pattern, drop_spaces=True) == [regex.findall(r"\S+", text)]
    assert cut([text], splits.DIGITS.pattern) == [regex.findall(r"\p{N}|\P{N}+", text)]


def test_another_pattern_keeps_what_lies_between_its_matches():
    assert cut(["é12中", "", "3"], r"\d+") == [["é", "12", "中"], [], ["3"]]


def test_marks_stay_with_their_letters_by_default():
    assert cut(["किताब घर"], splits.SPLITS["o200k"].pattern) == [["किताब", " घर"]]
