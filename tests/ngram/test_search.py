from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.corpus import files
from naive_ngrams import as_text, sentences


def index_of(text):
    return lx.CorpusIndex.of(lx.Corpus.from_text(text))


def following(lines, phrase):
    marked = [["<s>", *line, "</s>"] for line in lines]
    return [
        line[i + len(phrase)]
        for line in marked
        for i in range(len(line) - len(phrase))
        if line[i : i + len(phrase)] == phrase
    ]


@given(sentences, st.lists(st.sampled_from("aabbcz"), min_size=1, max_size=5), st.integers(1, 3))
def test_equals_a_scan(monkeypatch, lines, phrase, copies):
    monkeypatch.setattr(files, "CHUNK_BYTES", 16)
    lines *= copies
    index, text = index_of(as_text(lines)), " ".join(phrase)
    expected = following(lines, phrase)
    assert index.count(text) == len(expected)
    assert dict(index.continuations(text)) == Counter(expected)
    found = list(index.search(text))
    assert [[*line.right.split(), "</s>"][0] for line in found] == expected
    assert all(line.match == text and "".join(line).split() in lines for line in found)
    longest = max(n for n in range(len(phrase) + 1) if not n or following(lines, phrase[-n:]))
    assert index.longest_suffix(text).tokens == longest


@given(st.lists(st.integers(0, 70), min_size=5, max_size=5))
def test_continuations_count_long_runs(counts):
    expected = {word: count for word, count in zip("bcdef", counts, strict=True) if count}
    index = index_of(
        "".join(f"a {word}\n" * count for word, count in expected.items()) + "b c d e f"
    )
    assert dict(index.continuations("a")) == expected
    assert index.continuations("</s>") == []


def test_an_unknown_order_is_refused():
    with pytest.raises(lx.SettingError, match="--sort"):
        index_of("a b").search("a", sort="left")
    with pytest.raises(lx.SettingError, match="--sort must be one of"):
        lx.NgramTable(lx.NgramModel.train(lx.Corpus.read("fruit"), 2), sort="counts")


def test_long_repeats():
    index = index_of("a b " * 3000 + "c")
    assert index.count("a b " * 1000) == 2001
    assert index.continuations("a b " * 2999) == [("a", 1), ("c", 1)]


def test_lines_show_the_text_as_it_was_written():
    index = index_of("Nothing here.\nThe Café’s owls, they  HUNT at night.\nOwls sleep.")
    assert index.search("they hunt").rows(0, 9, width=12) == [
        ("afé’s owls, ", "they  HUNT", " at night.")
    ]
    assert [line.match for line in index.search("<s> owls")] == ["Owls"]
    assert index.longest_suffix("why do they hunt") == ("they  HUNT", 2, 1)
    assert index.continuations("</s>") == []


def test_an_unknown_word_does_not_match_a_literal_unk():
    index = index_of("the <unk> hunt")
    assert (index.count("the owls"), index.count("the <unk>")) == (0, 1)


def test_copied_stretches_are_found():
    index = index_of("we the people of the land\nthe land of the free and the brave")
    text = "So WE the people of the free and the owls"
    assert [text[a:b] for a, b in index.copied(text, at_least=4)] == [
        "WE the people of the",
        "free and the",
    ]
    assert index.copied(text, at_least=6) == []


def test_byte_level_bpe_finds_a_phrase_with_or_without_a_space_before():
    corpus = lx.Corpus.from_text("sat on it\nthe cat sat on it\nthe cat sat on us")
    index = lx.CorpusIndex.of(lx.tokenize_corpus(corpus, lx.BPE.train(corpus, merges=30)))
    assert [line.match for line in index.search("sat on")] == ["sat on", " sat on", " sat on"]
    assert index.continuations("sat on") == [(" it", 2), (" us", 1)]
