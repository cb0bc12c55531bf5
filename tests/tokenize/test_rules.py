import re
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.tokenize import unicode

texts = st.text(st.one_of(st.sampled_from("ab Z  \t\n.,'’-@:/#1<>"), st.characters(codec="utf-8")))


def test_the_lectures_sentences():
    first = "Natural language processing enables computers to understand human language."
    assert lx.Words(lowercase=False).split(first) == [*first[:-1].split(), "."]
    second = (
        "Dr. Smith's email, dr.smith@example.com, isn't working since 01/02/2023; "
        "try reaching out at (555) 123-4567 in San Francisco."
    )
    assert " ".join(lx.Words(lowercase=False).split(second)) == (
        "Dr. Smith's email , dr.smith@example.com , isn't working since 01/02/2023 ; "
        "try reaching out at ( 555 ) 123-4567 in San Francisco ."
    )


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("It's $1,000.50, or 3.5%, at 10:30.", "It's $ 1,000.50 , or 3.5 % , at 10:30 ."),
        ("(see https://a.org/b_(c)?d=1#e).", "( see https://a.org/b_(c)?d=1#e ) ."),
        ("www.a.org/b, a.org. x+y@b.co.uk.", "www.a.org/b , a.org . x+y@b.co.uk ."),
        ("#NLP #привет @you a @ b", "#NLP #привет @you a @ b"),
        ("The U.S. and e.g. a Ph.D., etc.", "The U.S. and e.g. a Ph.D. , etc."),
        ("John F. Kennedy, not I. Plan B.", "John F. Kennedy , not I . Plan B ."),
        ("well-known--wait... 'so' end.Next", "well-known -- wait ... ' so ' end . Next"),
        ("почта иван@пример.рф, 1.5.2024", "почта иван@пример.рф , 1.5.2024"),
        ("किताब पढ़ो। ١٢/٠٣/٢٠٢٤ می‌خواهم", "किताब पढ़ो । ١٢/٠٣/٢٠٢٤ می‌خواهم"),
        ("我爱NLP。コーヒーを", "我 爱 NLP 。 コーヒー を"),
        ("👩‍👩‍👧👍🏽🇫🇷🇩🇪", "👩‍👩‍👧 👍🏽 🇫🇷 🇩🇪"),
        ("a<unk>b\xa0c", "a <unk> b c"),
    ],
)
def test_word_rules(text, tokens):
    assert lx.Words(lowercase=False).split(text) == tokens.split(" ")


def test_words_folds_case_composition_and_apostrophes():
    assert lx.Words().split("CAFE\u0301 Isn’t ΟΔΟΣ") == ["café", "isn't", "οδος"]


def test_contractions_expand_by_option():
    words, text = lx.Words(expand_contractions=True), "I can't, Won’t, shouldn't've; it's Al'd"
    assert " ".join(words.split(text)) == "i can not , will not , should not have ; it's al'd"
    assert words.offsets(text)[:4] == [(0, 1), (2, 7), (2, 7), (7, 8)]
    assert words.split("no such thing") == ["no", "such", "thing"]


@given(texts)
def test_words_loses_nothing_but_white_space(text):
    pieces = [text[start:end] for start, end in lx.Words().offsets(text)]
    kept = "".join(c for c in text if not c.isspace() or c in "\x1c\x1d\x1e\x1f")
    assert "".join(pieces) == kept
    expected = [unicodedata.normalize("NFC", piece.lower()) for piece in pieces]
    assert [t.replace("’", "'") for t in lx.Words().split(text)] == [
        t.replace("’", "'") for t in expected
    ]


@given(texts, st.integers(1, 40))
def test_whitespace_and_characters_equal_python(text, copies):
    text *= copies
    assert lx.Whitespace().split(text) == [part.decode() for part in text.encode().split()]
    assert lx.Characters().split(text) == re.findall(r"(?s)<unk>|.", text)


@given(
    st.lists(st.text("abAB", min_size=1, max_size=30), min_size=1), st.integers(1, 2), st.booleans()
)
def test_a_learned_vocabulary_equals_a_counter(words, min_count, lowercase):
    words += words[:1]
    corpus = lx.Corpus.from_text(" ".join([*words, "<unk>"]))
    tokenized = lx.tokenize_corpus(corpus, "whitespace", min_count=min_count, lowercase=lowercase)
    normal = [word.lower() if lowercase else word for word in words]
    kept = [word for word, count in Counter(normal).most_common() if count >= min_count]
    tokenizer = tokenized.tokenizer
    assert tokenizer.vocabulary.texts(range(tokenizer.size)) == ["<unk>", *kept]
    expected = [kept.index(word) + 1 if word in kept else 0 for word in [*normal, "<unk>"]]
    assert tokenized.ids.tolist() == expected == tokenizer.encode(" ".join([*words, "<unk>"]))


@pytest.mark.parametrize(
    "text",
    [
        'he said, "we (all) owe $5, or 10%." the states\' rights... right?',
        "我爱你，你呢？",
        "dr. lee's book: «да», 'yes'!",
    ],
)
def test_tokens_join_back_into_readable_text(text):
    tokenizer = lx.tokenize_corpus(lx.Corpus.from_text(text)).tokenizer
    assert tokenizer.decode(tokenizer.encode(text)) == text


@pytest.mark.parametrize("unit", ["a.", "a@", "a+", "www.", "a:"])
def test_endless_tokens_are_scanned_whole(unit):
    text = unit * 100_000
    assert "".join(lx.Words().split(text)) == text


def test_character_classes_are_kept_and_a_short_file_of_them_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(unicode, "kernel_folder", lambda: tmp_path)
    classes = unicode.character_classes.__wrapped__
    first = classes()
    assert first[[ord("A"), ord("夜")]].tolist() == [
        unicode.UPPER,
        unicode.CASELESS | unicode.UNSPACED,
    ]
    (kept,) = tmp_path.iterdir()
    kept.write_bytes(kept.read_bytes()[:1000])
    assert (classes() == first).all()
    monkeypatch.delattr(unicode, "_classify")
    assert (classes() == first).all()
