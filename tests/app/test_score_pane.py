import math
from pathlib import Path

import pytest

import lexiscope as lx
from lexiscope.language.scored_text import ScoredText


def sentences(user):
    return [row[0] for row in user.app.pane.export().rows]


def fits(user):
    return {fit.name: fit for fit in user.app.pane.export().rows}


async def test_the_chain_rule_of_the_lectures_bigram(drive):
    async with drive("fruit", pane="score") as user:
        await user.type("I like apples")
        assert "P = 1.00 × .500 × 1.00 × 1.00 = 0.5" in user.text
        assert user.row("0.0 ", "1.0 ") == ["0.0", "1.0", "0.0", "0.0"]
        await user.press("down", "right")
        assert "P(apples | like) = 1" in user.text


async def test_an_impossible_sentence_says_why_until_it_is_smoothed(drive):
    async with drive("fruit", pane="score") as user:
        await user.press("down", "down")
        assert "never saw “love apples”" in user.text
        assert "apples" in user.underlined
        await user.press("s")
        assert "P(apples | love) = 0.125" in user.text


async def test_sentences_are_added_ranked_and_removed(drive):
    async with drive("gustave", pane="score") as user:
        await user.press("escape", "s", "d", "d", "d")
        assert "Type a sentence and press Enter" in user.text
        await user.press("slash")
        for text in ("qzx [/b] vvk", " ", "<s>", "I am Gustave"):
            await user.type(text)
            await user.press("enter")
        assert sentences(user) == ["I am Gustave", "qzx [/b] vvk"]
        await user.press("down", "r")
        assert user.row("▸", "qzx [/b] vvk")
        assert "qzx?" in user.text


async def test_the_network_prefers_what_counting_rules_out(drive):
    async with drive("likes", pane="score") as user:
        apples, trucks = (user.row("impossible", f"I love {end}") for end in ("apples", "trucks"))
        assert float(apples[-5]) < float(trucks[-5])
        await user.press("escape", "E")
        assert user.app.pane.id == "vectors"
        await user.type("love")
        assert user.app.pane.selection() == "like"


async def test_a_file_is_scored_and_training_text_is_named_as_such(drive):
    Path("own.txt").write_text("a b\na c\n")
    Path("new.txt").write_bytes("\ufeffc c\r\n\r\na b\r\n".encode())
    async with drive("own.txt", pane="score") as user:
        for name, seen in (("own.txt", True), ("new.txt", False)):
            await user.press("ctrl+g")
            await user.type(name)
            await user.press("enter")
            assert ("training text, not held out" in user.text) == seen
        assert sentences(user) == ["a b", "c c"]


def test_a_cache_models_explanations_agree_with_its_scores():
    model = lx.Mixture([lx.NgramModel.train(lx.Corpus.read("likes"))], cache=True)
    model.batch_bytes = 30
    corpus = lx.Corpus.from_text(["we like pears\nwe like plums\n" * 3, "we like pears\nI park"])
    scored = ScoredText(model, corpus)
    assert [scored[index].score for index in range(len(scored))] == list(model.scores(corpus))
    assert scored.total[1:] == pytest.approx(model.perplexity(corpus)[1:])
    for index in range(len(scored)):
        for place, token in enumerate(scored[index].surprisals):
            assert scored[index].explain(place).prob == pytest.approx(token.prob)


async def test_the_table_is_of_held_out_text_and_its_commands_give_the_same(drive, cli):
    Path("text.txt").write_text("\n".join(lx.Corpus.read("likes").sequences()))
    async with drive("text.txt", pane="score") as user:
        await user.press("tab")
        assert "80% to train, 10% to tune, 10% to test" in user.text
        await user.press("T", "enter")
        assert "best validation" in user.text
        table = fits(user)
        assert len(table) == 7 * 5 + 3
        assert all(fit.held_out for fit in table.values())
        assert math.isinf(table["5-gram mle"].perplexity)
        copied = {}
        for name in ("3-gram interpolation", "kneser-ney + cache", "kneser-ney + neural"):
            await user.press("g", *"j" * list(table).index(name))
            copied[name] = await user.copied_commands()
    for name, (*making, compare) in copied.items():
        assert [cli(*command).status for command in making] == [0] * len(making)
        assert cli(compare[0], "--json", *compare[1:]).rows[0]["perplexity"] == pytest.approx(
            table[name].perplexity
        )


async def test_a_model_from_the_table_goes_to_the_other_panes(drive):
    async with drive("gustave", pane="score") as user:
        await user.press("tab")
        best = user.app.pane.selection()
        await user.press("enter")
        assert user.row("●", best)
        await user.press("f4", "escape")
        assert "(80%)" in user.lines[0]
        assert (await user.copied_commands())[0][:2] == ["split", "gustave"]


async def test_training_can_be_stopped_and_bad_settings_are_refused(drive):
    async with drive("gustave", pane="score") as user:
        await user.press("tab", "T", "0", "enter")
        assert "Epochs must be from 1" in user.text
        await user.press("9", "down", "down", "down", *"9999")
        await user.pilot.press("enter", "ctrl+c")
        await user.settle()
        assert "Stopped." in user.text
        assert "neural, order 5" not in fits(user)


async def test_a_corpus_too_small_to_split_says_so(drive):
    async with drive("fruit", pane="score", size=(160, 48)) as user:
        assert "Press Tab to split" in user.text
        await user.press("tab")
        assert "under three different sequences" in user.text
        assert user.row("▸", "I like apples")
