import gzip
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.corpus import files
from lexiscope.mixture import cache
from lexiscope.ngram.sweep import sweep
from naive_ngrams import as_text, sentences


def ngram(text, order=2, **options):
    return lx.NgramModel.train(lx.Corpus.from_text(text), order, **options)


def naive_cache(history, word):
    votes = {}
    for then, token in enumerate(history):
        age = len(history) - 1 - then
        if age < cache.WINDOW and token not in ("</s>", "<unk>"):
            same = [then >= n and history[then - n : then] == history[-n:] for n in (1, 2)]
            boost = [1, cache.BIGRAM_BOOST, cache.TRIGRAM_BOOST][sum(same)]
            votes[token] = votes.get(token, 0) + boost * 0.5 ** (age / cache.HALF_LIFE)
    return votes.get(word, 0) / sum(votes.values()) if votes else None


@given(st.lists(sentences, min_size=1, max_size=3), st.sampled_from([8, 1000]))
def test_the_cache_equals_a_naive_one_and_resets_with_each_document(monkeypatch, documents, chunk):
    base = ngram("a b c\nb d")
    mixture = lx.Mixture([base], [0.7, 0.3], cache=True)
    expected = []
    for lines in documents:
        history = []
        for line in lines:
            log10 = 0
            for each in base.surprisals(" ".join(line)):
                cached = naive_cache(history, each.token)
                log10 += np.log10(each.prob if cached is None else 0.7 * each.prob + 0.3 * cached)
                history.append(each.token)
            expected.append(log10)
    with monkeypatch.context() as patch:
        patch.setattr(files, "CHUNK_BYTES", chunk)
        scores = list(mixture.scores(lx.Corpus.from_text(map(as_text, documents))))
    assert [score.log10_prob for score in scores] == pytest.approx(expected, abs=1e-5)
    distribution = mixture.next(as_text(documents[-1]) + "\n")
    assert distribution.probabilities.sum() == pytest.approx(1)
    if (cached := naive_cache(history, "a")) is not None:
        assert distribution["a"] == pytest.approx(0.7 * base.next("")["a"] + 0.3 * cached)


def test_the_cache_forgets_what_leaves_its_window():
    mixture = lx.Mixture([ngram("owls hunt")], [0.5, 0.5], cache=True)
    shares = [
        mixture.explain("owls" + " hunt" * n, "owls").steps[1].share
        for n in (cache.WINDOW - 1, cache.WINDOW)
    ]
    assert shares[0] > shares[1] == 0


@given(sentences, sentences, st.lists(st.sampled_from("abcdez"), max_size=4))
def test_models_with_different_words_mix_into_a_distribution(first, second, words):
    models = ngram(as_text(first)), ngram(as_text(second), 3, smoothing="katz")
    mixture, prompt = lx.Mixture(models, [0.25, 0.75]), " ".join(words)
    distribution = mixture.next(prompt)
    assert distribution.probabilities.sum() == pytest.approx(1)
    expected = 0.25 * models[0].next(prompt)["</s>"] + 0.75 * models[1].next(prompt)["</s>"]
    assert distribution["</s>"] == pytest.approx(expected)
    for word in "az":
        assert mixture.surprisals(f"{prompt} {word}")[-2].prob == pytest.approx(distribution[word])
        assert mixture.explain(prompt, word).prob == pytest.approx(distribution[word])


def test_tuning_recovers_the_weights_that_made_the_text():
    models = [ngram(text, 1) for text in ("a " * 500 + "b", "b " * 500 + "a")]
    held_out = lx.Corpus.from_text("a " * 300 + "b " * 700)
    assert lx.Mixture(models).tuned(held_out).weights == pytest.approx((0.3, 0.7), abs=0.005)


@pytest.mark.parametrize("other", [{"tokenizer": "chars"}, {"lowercase": False}])
def test_different_tokenizers_are_refused(other):
    with pytest.raises(lx.SettingError, match="different tokenizers"):
        lx.Mixture([ngram("owls hunt"), ngram("owls hunt", **other)])


@given(
    st.lists(st.integers(0, 40), min_size=3, max_size=99).filter(lambda n: len(set(n)) > 2),
    st.integers(0, 9),
)
def test_a_split_loses_nothing_and_leaks_nothing(numbers, seed):
    lines = [f"line {number}" for number in numbers]
    parts = [
        list(part.sequences())
        for part in lx.Split.of(lx.Corpus.from_text("\n".join(lines)), seed=seed)
    ]
    assert all(part == [line for line in lines if line in part] for part in parts)
    assert sum(map(len, parts)) == len(lines)
    assert len(set(parts[2])) == max(round(0.1 * len(set(lines))), 1)


def test_a_sweep_scores_held_out_text_only():
    split = lx.Split.of(lx.Corpus.read("likes"))
    trials = list(sweep(lx.NgramModel.train(split.train, 2), split))
    assert len(trials) == 14
    assert all(trial.fit.held_out for trial in trials)
    direct = lx.NgramModel.train(split.train, 2).perplexity(split.test)
    assert trials[-1].fit.perplexity == direct.perplexity


def test_split_train_mix_and_compare(cli):
    assert cli("split", "likes", "-o", "parts", "--seed", 4).status == 0
    assert "also an input" in cli("split", "parts", "-o", "parts").error
    cli("train", "ngram", "parts/train.txt", "-o", "three.arpa")
    cli("train", "ngram", "parts/train.txt", "-o", "few.lxs", "--min-count", 14)
    cli("train", "ngram", "parts/test.txt", "-o", "cheat.lxs")
    cli("train", "neural", "parts/train.txt", "-o", "neural.lxs", "--epochs", 30)
    mix = "mix", "three.arpa", "neural.lxs", "--cache", "-o", "mix.lxs"
    assert cli(*mix, "--tune", "parts/valid.txt").status == 0
    assert sum(cli("info", "mix.lxs", "--json").rows[0]["weights"]) == pytest.approx(1)
    assert "one for each" in cli(*mix, "--weights", "1").error
    assert "sum to" in cli(*mix, "--weights", "1,1").error

    run = cli("compare", "cheat.lxs", "few.lxs", "mix.lxs", "--on", "parts/test.txt", "--json")
    mixed, few, cheat = run.rows
    assert [row["name"] for row in run.rows] == ["mix.lxs", "few.lxs", "cheat.lxs"]
    assert few["perplexity"] < mixed["perplexity"]
    assert few["unknown_rate"] > mixed["unknown_rate"] == 0
    assert not cheat["held_out"]
    assert "trained on this text" in run.err

    Path("two.txt").write_text("I like pears\nI like pears\n")
    first, second = cli("score", "mix.lxs", "two.txt", "--json").rows
    tokens = cli("score", "mix.lxs", "two.txt", "--json", "--per-token").rows
    assert np.log10([row["prob"] for row in tokens[4:]]).sum() == pytest.approx(
        second["log10_prob"]
    )
    assert first["log10_prob"] != second["log10_prob"]


def test_a_training_file_is_known_however_it_is_saved(tmp_path):
    (tmp_path / "a.txt").write_text("owls hunt\nat night\n")
    (tmp_path / "b.txt").write_text("we row\n")
    model = lx.NgramModel.train(lx.Corpus.read(tmp_path))
    (tmp_path / "a.gz").write_bytes(gzip.compress("owls hunt\r\nat night".encode("utf-16")))
    assert model.was_trained_on(lx.Corpus.read(tmp_path / "a.gz"))
    (tmp_path / "long.txt").write_text("".join(f"line {i}\n" for i in range(9000)))
    long = lx.Corpus.read(tmp_path / "long.txt")
    assert lx.NgramModel.train(long.sample(8192)).was_trained_on(long)
    assert not model.was_trained_on(lx.Corpus.from_text("owls sleep"))
