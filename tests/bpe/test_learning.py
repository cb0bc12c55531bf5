import json
import os
import random
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given

import lexiscope as lx
import naive_bpe
from lexiscope.corpus import files
from lexiscope.tokenize.bpe.learning import MAX_TOKEN_BYTES
from naive_bpe import small_words


def learnt(bpe):
    return [(merge.left, merge.right, merge.count) for merge in bpe.merges()]


def train(text, **options):
    return lx.BPE.train(lx.Corpus.from_text(text), **options)


def test_the_lecture(lecture):
    assert learnt(lecture) == [
        ("e", "s", 9),
        ("es", "t", 9),
        ("est", "</w>", 9),
        ("l", "o", 7),
        ("lo", "w", 7),
        ("n", "e", 6),
        ("ne", "w", 6),
        ("new", "est</w>", 6),
        ("low", "</w>", 5),
    ]
    assert lecture.tokens("lowest") == ["low", "est</w>"]
    assert lecture.tokens("powest") == ["<UNK>", "o", "w", "est</w>"]


@given(small_words)
def test_char_level_equals_recounting(words):
    expected = naive_bpe.learn([[*word, "</w>"] for word in words], 40)
    assert learnt(train(" ".join(words), merges=40, level="char")) == expected


@given(small_words)
def test_byte_level_equals_recounting(words):
    expected = naive_bpe.learn(list(map(list, words)), 40, {"a": 1, "b": 2, "c": 3})
    assert learnt(lx.BPE.train(Counter(words), merges=40)) == expected


@given(small_words)
def test_continuing_on_the_same_text_is_training_for_longer(words):
    for level in ("byte", "char"):
        twice = lx.BPE.train(Counter(words), merges=4, level=level)
        twice = twice.continued(Counter(words), merges=6)
        once = lx.BPE.train(Counter(words), merges=10, level=level)
        assert twice.merges() == once.merges()


def test_continuing_keeps_ids_and_adds_characters(lecture):
    more = lecture.continued(lx.Corpus.from_text("power power"), merges=2)
    assert more.token_bytes[: lecture.size] == lecture.token_bytes
    assert more.tokens("power lowest") == ["pow", "e", "r", "</w>", "low", "est</w>"]


def test_truncating_is_training_for_less(sample, trained):
    short = train(sample, merges=100, special_tokens=["<|endoftext|>"])
    assert trained.truncated(100).merges() == short.merges()
    assert trained.truncated(100).vocabulary == short.vocabulary


def huggingface_merges(path, size):
    tokenizers = pytest.importorskip("tokenizers")
    theirs = tokenizers.Tokenizer(tokenizers.models.BPE())
    theirs.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=size,
        initial_alphabet=tokenizers.pre_tokenizers.ByteLevel.alphabet(),
        special_tokens=["<|pad|>"],
        show_progress=False,
    )
    theirs.train([str(path)], trainer)
    return json.loads(theirs.to_str())["model"]


@pytest.mark.parametrize("language", [None, "ru", "zh"])
def test_the_same_merges_and_ids_as_huggingface(language, sample, tmp_path, request):
    if language:
        path = request.getfixturevalue("shared_data") / f"languages/{language}.txt.gz"
        sample = files.TextFile.at(path).text()[:250_000] + "\n"
    (tmp_path / "text").write_text(sample, encoding="utf-8")
    theirs = huggingface_merges(tmp_path / "text", 3000)
    corpus = lx.Corpus.read(tmp_path / "text", unit="line")
    lx.BPE.train(corpus, 3000, split="gpt2", special_tokens=["<|pad|>"]).save(tmp_path / "t.json")
    ours = json.loads((tmp_path / "t.json").read_bytes())["model"]
    assert (ours["merges"], ours["vocab"]) == (theirs["merges"], theirs["vocab"])


def test_whole_documents_teach_blank_lines_unless_read_by_line():
    text = "a\n\n\nb\n" * 9
    assert train(text, merges=1).merges()[0].token == "\n\n"
    assert not lx.BPE.train(lx.Corpus.from_text(text, unit="line"), merges=1).merges()


@pytest.mark.parametrize("level", ["byte", "char"])
def test_threads_and_blocks_do_not_change_the_merges(level, sample, monkeypatch):
    expected = learnt(train(sample, merges=2000, level=level, threads=1))
    monkeypatch.setattr(files, "CHUNK_BYTES", 4096)
    assert learnt(train(sample, merges=2000, level=level, threads=3)) == expected


def test_hash_seeds_and_threads_give_identical_files(tmp_path):
    (tmp_path / "text").write_text("xy pq")
    script = (
        "import sys, lexiscope as lx; n = int(sys.argv[1]); text = lx.Corpus.read('text');"
        "[lx.BPE.train(text, level=k, threads=n).save(f'{k}{n}.lxs') for k in ('byte', 'char')]"
    )
    for n in "12":
        environment = {**os.environ, "PYTHONHASHSEED": n}
        subprocess.run([sys.executable, "-c", script, n], cwd=tmp_path, env=environment, check=True)
    for level in ("byte", "char"):
        assert (tmp_path / f"{level}1.lxs").read_bytes() == (
            tmp_path / f"{level}2.lxs"
        ).read_bytes()


def test_counts_above_32_bits():
    bpe = lx.BPE.train({"ab": 2**32 + 1, "cd": 2**33, "abe": 2**32, "xy": 7}, merges=3)
    assert learnt(bpe) == [("a", "b", 2**33 + 1), ("c", "d", 2**33), ("ab", "e", 2**32)]


def test_a_million_of_one_character():
    bpe = train("=" * 1_000_000, vocab_size=5000)
    assert learnt(bpe)[0] == ("=", "=", 999_999)
    assert max(map(len, bpe.token_bytes)) == MAX_TOKEN_BYTES
    assert bpe.tokens("=" * 1_000_000) == ["=" * 1024] * 976 + ["=" * 512, "=" * 64]


def test_one_endless_word():
    text = "".join(random.Random(0).choices("ACGT", k=300_000))
    bpe = train(text, vocab_size=2000)
    assert bpe.size == 2000
    assert bpe.decode(bpe.encode(text)) == text


def test_min_count_stops_training_and_says_so():
    progress = lx.Progress()
    bpe = lx.BPE.train({"ab": 3, "cd": 1}, min_count=2, progress=progress)
    assert learnt(bpe) == [("a", "b", 3)]
    assert "257 tokens" in progress.notes[0]


def test_a_literal_end_of_word_is_plain_text():
    bpe = train("a</w> a</w> a <UNK> <UNK>", level="char", merges=20)
    assert bpe.decode(bpe.encode("a</w> a")) == "a</w> a"
    assert bpe.unknown_id not in bpe.encode("<UNK>")


def test_cancelling():
    progress = lx.Progress(lambda p: p.cancel() if p.stage == "Merging" else None)
    with pytest.raises(lx.CancelledError):
        train("some text", progress=progress)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"vocab_size": 100}, "from 256"),
        ({"vocab_size": 10**12}, "--vocab-size"),
        ({"vocab_size": 3, "level": "char"}, "from 4"),
        ({"merges": -1}, "--merges"),
        ({"merges": 1, "vocab_size": 300}, "not both"),
        ({"level": "word"}, "--level"),
        ({"split": "gpt9"}, "--split"),
        ({"split": "gpt2", "level": "char"}, "--split"),
        ({"special_tokens": [""]}, "empty"),
        ({"min_count": 0}, "--min-count"),
    ],
)
def test_bad_settings(options, named):
    with pytest.raises(lx.SettingError, match=named):
        train("ab ab", **options)


def test_ngram_models_train_on_it_and_carry_it(lecture, tmp_path):
    lx.NgramModel.train(lx.Corpus.read("low"), order=2, tokenizer=lecture).save(tmp_path / "m.lxs")
    model = lx.load(tmp_path / "m.lxs")
    assert model.next("newest").top(1)[0].token == "newest</w>"
    assert lx.load(tmp_path / "m.lxs", lx.BPE).merges() == lecture.merges()
