import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiscope as lx
import naive_bpe
from lexiscope.corpus import files
from lexiscope.corpus.spans import Block
from lexiscope.tokenize.bpe import piece_cache
from naive_bpe import any_text, awkward_text, small_words


def pairs_of(bpe):
    return [(merge.left, merge.right) for merge in bpe.merges()]


@given(small_words, st.text("abc", max_size=60), st.randoms(use_true_random=False))
def test_equals_the_naive_rule_in_any_order_of_merges(words, text, rng):
    bpe = lx.BPE.train(dict.fromkeys(words, 1), merges=30)
    order = rng.sample(range(len(bpe.table)), len(bpe.table))
    for model in (bpe, replace(bpe, table=bpe.table.take(np.array(order, int)))):
        assert model.tokens(text) == naive_bpe.encode(text, pairs_of(model))


def test_a_long_word_in_windows_equals_merging_it_whole():
    rng = random.Random(2)
    word = "".join(rng.choices("abc", k=40_000))
    bpe = lx.BPE.train({word[:3000]: 1}, merges=60)
    expected = list(word)
    for pair in pairs_of(bpe):
        expected = naive_bpe.join(expected, pair)
    assert bpe.tokens(word) == expected


def test_merging_goes_on_where_a_call_left_off():
    """Words of every length about the limit for short ones, and more than one call's worth."""
    rng = random.Random(3)
    words = ["".join(rng.choices("abc", k=k)) for k in [*range(140), 700_000, 5, 63, 62]]
    bpe = lx.BPE.train({words[-4][:3000]: 1}, merges=25)
    text = "1".join(words)
    spaced = f" {'  '.join(text)} "
    for left, right in pairs_of(bpe):
        spaced = spaced.replace(f" {left}  {right} ", f" {left}{right} ")
    assert bpe.tokens(text) == spaced.split()


@pytest.mark.parametrize("ids", [[1.5], [2**70], [[1, 2]], "12", [None], [-1], 7])
def test_what_are_not_ids_are_refused(trained, ids):
    with pytest.raises(lx.SettingError, match="ids"):
        trained.decode(ids)


@pytest.mark.parametrize("text", [b"owls", ["owls", "hunt"], None])
def test_what_is_not_text_is_refused(trained, text):
    for encode in (trained.encode, trained.offsets, lx.Words().split):
        with pytest.raises(lx.InputError, match=f"as a str, not {type(text).__name__}"):
            encode(text)


def test_windows_widen_where_the_end_of_a_word_decides_its_start():
    """Each merge outranks the one on its left, so the pairs are laid from the right."""
    characters = [chr(0x4E00 + i) for i in range(20_001)]
    pairs = pairwise(characters)
    bpe = lx.BPE.train(
        {a + b + "!": 10 + i for i, (a, b) in enumerate(pairs)}, level="char", merges=0
    )
    ids = np.array([bpe.vocabulary.id(c) for c in characters], np.uint32)
    spelled = [a + b for a, b in pairwise(characters)][::-1]
    table = type(bpe.table)(
        ids[-2::-1].copy(), ids[:0:-1].copy(), np.arange(20_000, dtype=np.uint32) + bpe.size
    )
    chain = replace(bpe, raw=bpe.raw.of([*bpe.token_bytes, *spelled]), table=table)
    assert chain.tokens("".join(characters)) == [characters[0], *spelled[::2][::-1], "</w>"]


@given(awkward_text, any_text)
def test_byte_level_round_trips_and_offsets_tile_the_text(trained, first, second):
    text = first + second
    ids = trained.encode(text)
    assert trained.decode(ids) == text
    located = trained.locate_block(Block.of_texts([text]))
    assert located.ids.tolist() == trained.encode_block(Block.of_texts([text])).ids.tolist() == ids
    spans = [text.encode()[a:b] for a, b in zip(located.starts, located.ends, strict=True)]
    assert spans == [trained.decode_bytes([i]) for i in ids]


@pytest.mark.parametrize("text", ["azb", "ﬁve  m²", "किताब", "👩‍👩‍👧", "a\r\n\r\nb \t", ""])
def test_unseen_text_round_trips(text):
    bpe = lx.BPE.train(lx.Corpus.from_text("aa ab"))
    assert bpe.decode(bpe.encode(text)) == text


def test_an_unseen_character_is_shown_at_char_level():
    bpe = lx.BPE.train(lx.Corpus.from_text("aa ab"), level="char", merges=0)
    assert bpe.tokens("azb") == ["a", "<UNK>", "b", "</w>"]
    assert bpe.offsets("a😀b") == [(0, 1), (1, 2), (2, 3), (3, 3)]
    assert bpe.decode(bpe.encode("azb")) == "a<UNK>b"


def test_parts_of_a_character_are_shown_in_hex():
    bpe = lx.BPE.train({"γ": 5, "τα": 3}, merges=4)
    assert bpe.tokens("γάτα") == ["γ", "\\xce", "\\xac", "τα"]
    assert bpe.offsets("γάτα") == [(0, 1), (1, 2), (1, 2), (2, 4)]


def test_special_tokens_are_plain_text_unless_asked_for(trained):
    text = "files end in <|endoftext|> here"
    assert 0 not in trained.encode(text)
    assert trained.encode(text, special=True).count(0) == 1
    assert trained.decode(trained.encode(text, special=True)) == text


def test_added_tokens_are_always_whole(trained):
    bpe = trained.with_tokens(["of the", "zq"], special=False)
    assert bpe.tokens("zqof the") == ["zq", "of the"]
    assert bpe.encode("zq") == [trained.size + 1]


def test_offsets_point_into_the_text_before_lowercasing():
    bpe = lx.BPE.train({"İx": 2, "ab": 1}, level="char", lowercase=True)
    assert bpe.tokens("İX  AB") == ["i̇x</w>", "ab</w>"]
    assert bpe.offsets("İX  AB") == [(0, 2), (4, 6)]


def test_threads_and_a_full_cache_change_nothing(trained, sample, monkeypatch):
    texts = [sample[i : i + n] for i in range(0, 150_000, 1500) for n in (40, 3000)]
    expected = [trained.locate_block(Block.of_texts([text])).ids.tolist() for text in texts]
    monkeypatch.setattr(piece_cache, "_MOST_PIECES", 900)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(replace(trained).encode, texts)) == expected


def test_documents_encode_the_same_however_they_are_cut(trained, sample, monkeypatch):
    monkeypatch.setattr(files, "CHUNK_BYTES", 2048)
    texts = [sample, "", "a\r\nb"]
    spaced = trained.with_tokens(["of the"], special=False)
    prefixed = replace(trained, pipeline=replace(trained.pipeline, prefix_space=True))
    for bpe in (trained, spaced, prefixed):
        encoded = lx.encode_documents(bpe, lx.Corpus.from_text(texts), threads=2)
        assert [ids.tolist() for ids in encoded] == list(map(bpe.encode, texts))
    raw = trained.truncated(0)
    assert lx.encode_documents(raw, lx.Corpus.from_text(sample)).array().tolist() == raw.encode(
        sample
    )


def test_comparison():
    corpus = lx.Corpus.from_text("ab ab az")
    chars = lx.BPE.train({"ab": 1}, level="char")
    raw = lx.BPE.train(corpus, merges=0)
    assert lx.compare_tokenizers({"chars": chars, "raw": raw}, corpus) == [
        ("chars", 6, 5, 5 / 3, 8 / 5, 1 / 5, 2),
        ("raw", 256, 8, 8 / 3, 1.0, 0.0, 252),
    ]
