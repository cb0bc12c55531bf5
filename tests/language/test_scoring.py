import math

import pytest

import lexiscope as lx

GOOD = [
    "The dog is barking at the stranger in the yard.",
    "Yesterday, I went to the park and saw a group of children playing soccer.",
]
GIBBERISH = [
    "qzx vvk plorp",
    "qzx" + " " * 200 + "vvk" + " " * 200,
    "xq zv kq jx qz vj",
    "ation" * 12,
    "ation" * 50,
]


@pytest.fixture(scope="module")
def speeches():
    return lx.Corpus.read(*lx.Corpus.read("sotu").paths[-40:], unit="sentence")


@pytest.mark.parametrize("min_count", [1, 5, 100])
def test_gibberish_never_beats_a_good_sentence(speeches, min_count):
    model = lx.NgramModel.train(speeches, min_count=min_count)
    good, bad = ([model.score(line).bits_per_byte for line in lines] for lines in (GOOD, GIBBERISH))
    assert max(good) < min(bad)


def test_a_small_vocabulary_wins_on_perplexity_but_not_on_bits_per_byte(speeches):
    held_out = lx.Corpus.read(lx.Corpus.read("sotu").paths[-41], unit="sentence")
    full, small = (lx.NgramModel.train(speeches, min_count=k).perplexity(held_out) for k in (1, 50))
    assert small.perplexity < full.perplexity
    assert small.bits_per_byte > full.bits_per_byte


def test_every_measure_from_the_definition():
    model = lx.NgramModel.train(lx.Corpus.from_text("owls hunt"), 2, "laplace")
    score = model.score("owls swim")
    owls, unknown, end = 2 / 5, 1 / 5, 1 / 4
    bits = -math.log2(owls * unknown * end)
    assert (score.tokens, score.unknown, score.impossible) == (3, 1, None)
    assert score.perplexity == pytest.approx(2 ** (bits / 3))
    assert score.perplexity_known == pytest.approx((owls * end) ** -0.5)
    assert score.cross_entropy_bits == pytest.approx(bits / 3)
    known = -math.log2((2 / 5) ** 3)
    assert model.score("owls hunt").bits_per_byte == pytest.approx(known / len("owls hunt\n"))
    assert score.bits_per_byte > (bits + 3 * len("swim ")) / len("owls swim\n")


def test_an_unknown_word_costs_less_the_more_it_looks_like_a_word(speeches):
    model = lx.NgramModel.train(speeches)
    word, capitals, noise = (model.score(text) for text in ("barking", "BARKING", "qzxvvkp"))
    assert word.perplexity == noise.perplexity
    assert word.bits_per_byte == capitals.bits_per_byte < 0.6 * noise.bits_per_byte


def test_a_corpus_sums_its_sequences_in_log_space():
    model = lx.NgramModel.train(lx.Corpus.read("gustave"))
    corpus = lx.Corpus.from_text(["I love Gustave " * 2000, "\n<s> I am </s>\n"])
    rows, total = list(model.scores(corpus)), model.perplexity(corpus)
    assert rows[1] == model.score("I am")
    assert -math.inf < total.log10_prob < -1000
    assert total.log10_prob == pytest.approx(sum(row.log10_prob for row in rows))
    assert total.tokens == 6001 + 3


def test_surprisals_point_into_the_text_and_name_the_matched_order():
    model = lx.NgramModel.train(lx.Corpus.read("gustave"))
    text = "I  love é Gustave"
    found = [
        (text[each.start : each.end], each.matched, each.unknown) for each in model.surprisals(text)
    ]
    assert found == [
        ("I", 2, False),
        ("love", 3, False),
        ("é", 1, True),
        ("Gustave", 1, False),
        ("", 2, False),
    ]


@pytest.mark.parametrize("tokenizer", ["words", "chars"])
@pytest.mark.parametrize("text", ["<s> s love é </s>", "s love é\r\n", "<s>s love é"])
def test_surprisals_read_markers_and_line_endings_as_a_score_does(tokenizer, text):
    model = lx.NgramModel.train(lx.Corpus.read("gustave"), tokenizer=tokenizer)
    tokens, start = model.surprisals(text), text.index("s love")
    assert sum(math.log10(each.prob) for each in tokens) == pytest.approx(
        model.score(text).log10_prob
    )
    assert (tokens[0].start, tokens[-2].end) == (start, start + len("s love é"))


@pytest.mark.parametrize("boundaries", [True, False])
@pytest.mark.parametrize("kind", ["words", "chars", "bpe"])
def test_a_corpus_has_the_offsets_of_its_lines(kind, boundaries):
    lines, corpus = ["γάτα  love é", "I am 猫", "x"], lx.Corpus.read("gustave")
    tokenizer = lx.BPE.train(corpus, merges=5) if kind == "bpe" else kind
    model = lx.NgramModel.train(corpus, tokenizer=tokenizer, boundaries=boundaries)
    sequences = model.corpus_surprisals(lx.Corpus.from_text("\n".join(lines)))
    for line, tokens in zip(lines, sequences, strict=True):
        expected = model.tokenizer.offsets(line) + [(len(line), len(line))] * boundaries
        assert [(each.start, each.end) for each in tokens] == expected


def test_case_is_stored_with_the_model(tmp_path):
    corpus = lx.Corpus.from_text("Owls hunt\nowls sleep\nowls sleep")
    for lowercase, expected in [(None, "sleep"), (False, "hunt")]:
        lx.NgramModel.train(corpus, 2, "mle", lowercase=lowercase).save(tmp_path / "model.lxs")
        assert lx.load(tmp_path / "model.lxs").next("Owls").top(1)[0].token == expected


def test_the_lectures_sentences_rank_by_how_well_formed_they_are():
    scrambled_or_nonsense = [
        "The sky colorful because painted an artist.",
        "Cats upon they chairs sleeping their dreams fall.",
        "Plorp zix flanned the quibble through treemunk.",
    ]
    model = lx.NgramModel.train(lx.Corpus.read("sotu"))
    for measure in ("bits_per_byte", "perplexity"):
        good, bad = (
            [getattr(model.score(s), measure) for s in each]
            for each in (GOOD, scrambled_or_nonsense)
        )
        assert max(good) < min(bad)


def test_a_typed_token_is_the_models_token_or_is_refused():
    corpus = lx.Corpus.read("low")
    model = lx.NgramModel.train(corpus, tokenizer=lx.BPE.train(corpus, merges=9, level="char"))
    assert model.explain("", "newest").token == "newest</w>"
    with pytest.raises(lx.SettingError, match="not one token"):
        lx.NgramModel.train(corpus).explain("", "low lower")
