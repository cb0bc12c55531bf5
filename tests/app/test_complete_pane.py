from pathlib import Path

import pytest

import lexiscope as lx


async def test_it_opens_on_the_default_corpus_and_keeps_early_keys(drive):
    async with drive(settled=False) as user:
        await user.type("the state of the union is ")
        assert user.row("corpus sotu", "tokenizer words", "model 5-gram kneser-ney")
        assert user.row("▸ strong")
        assert "P(strong | of the union is)" in user.text
        assert "…" not in user.row("token", "greedy", "sample T=0.7", "top-k 3", "top-p 0.5")


async def test_the_lectures_bigram(drive):
    async with drive("gustave") as user:
        await user.type("I ")
        assert user.row("▸ am")[2] == ".667"
        assert "entropy 0.9 bits" in user.text
        assert "2 / 3" in user.text


async def test_accept_choose_and_take_back(drive):
    async with drive("gustave") as user:
        await user.press("tab", "down", "tab")
        assert user.app.pane.text == "i love "
        await user.press("shift+tab", "tab")
        assert user.app.pane.text == "i am "


async def test_a_half_typed_word_narrows_the_candidates(drive):
    async with drive("gustave") as user:
        await user.type("I lo")
        assert user.row("▸ love")[2] == "1.00"
        await user.press("tab")
        assert user.app.pane.text == "I love "


async def test_a_strategys_setting_moves_its_cut(drive):
    async with drive("gustave") as user:
        await user.type("I ")
        assert user.row("kept")[-3:] == ["1", "·", "67%"]
        await user.press("pageup", "pageup")
        assert "top-p 0.7" in user.text
        assert user.row("kept")[-1] == "2"


async def test_a_strategy_that_does_not_fit_comes_into_view(drive):
    async with drive("gustave") as user:
        assert "min-p" not in user.text
        await user.press("ctrl+n")
        assert user.row("token", "min-p 0.2")


async def test_a_sample_can_be_accepted_whole(drive):
    async with drive("fruit") as user:
        await user.type("I like ")
        await user.until(lambda: "like apples </s>" in user.text)
        await user.press("ctrl+f")
        assert user.app.pane.text == "I like apples\n"
        assert user.row("▸ i")


async def test_an_unseen_context_says_what_to_press(drive):
    async with drive("fruit") as user:
        await user.type("zebras ")
        assert "never saw" in user.text
        await user.press("tab", "enter", "escape", "s")
        assert user.row("▸ ")[2] == ".143"  # 1/V


async def test_bad_settings_are_refused_in_the_form(drive):
    async with drive("fruit") as user:
        await user.press("ctrl+t", "0", "enter")
        assert "The order must be from 1" in user.text
        await user.press("x", "enter")
        assert "Order must be a whole number" in user.text
        await user.press("ctrl+u", "7", "enter")
        assert "model 7-gram mle" in user.text


@pytest.mark.parametrize("typed", ["I ", "I l"])
async def test_the_copied_command_gives_the_same_numbers(drive, cli, typed):
    async with drive("gustave") as user:
        await user.type(typed)
        await user.press("escape", "s", "s", "n")
        shown = user.app.pane.export().rows[0]
        training, query = await user.copied_commands()
    assert cli(*training).status == 0
    first = cli(query[0], "--json", *query[1:]).rows[0]
    assert first["token"] == shown[0]
    assert (first["prob"], first["decoded_prob"]) == pytest.approx((shown[1], shown[5]))


async def test_enter_leads_to_the_concordance_and_backspace_returns(drive):
    async with drive("gustave") as user:
        await user.type("I ")
        await user.press("enter", "enter")
        assert "2 times" in user.text
        await user.press("backspace")
        assert user.row("▸ am")


async def test_a_penalty_lowers_what_the_text_has_used(drive):
    Path("text.txt").write_text("a a\na b\n")
    async with drive("text.txt", size=(160, 48)) as user:
        await user.press("escape", "s", "N", "N", "N", "slash")
        await user.type("a ")
        shown = {row[0]: row for row in user.app.pane.export().rows}
        assert "2-gram mle" in user.text
        penalised = (1 / 3) ** 1.5
        assert shown["a"][7] == pytest.approx(penalised / (penalised + 2 / 3))
        assert user.row("entropy  ", "1.6")[1] == "1.6"
        assert user.row("token", "greedy", "min-p 0.2", "penalty 1.5", "beam 4")


async def test_the_beams_sample_is_what_the_copied_command_generates(drive, cli):
    async with drive("gustave") as user:
        await user.type("I ")
        await user.press("ctrl+n", "ctrl+n", "ctrl+n")
        await user.until(lambda: "beam 4        I " in user.text)
        shown = user.row("beam 4", "</s>", "I ")[2:-1]
        await user.press("escape")
        training, query = await user.copied_commands()
    assert cli(*training).status == 0
    assert cli(query[0], "--json", *query[1:]).rows[0]["text"].split() == shown


async def test_only_text_that_the_corpus_has_is_underlined(drive):
    Path("text.txt").write_text("one two three four five six seven eight\n")
    async with drive("text.txt") as user:
        await user.press("escape", "s", "slash", "ctrl+n")
        await user.type("one two ")
        await user.until(lambda: user.underlined == "three four five six seven eight")
        assert "word for word" in user.text
        await user.press("ctrl+u", "escape", "N", "N", "N", "N", "slash")
        await user.type("two one ")
        await user.until(lambda: "underlined" not in user.text and "drawing…" not in user.text)
        assert not user.underlined


async def test_a_model_can_be_kept_beside_its_smoothed_self(drive):
    async with drive("fruit") as user:
        await user.type("I love ")
        await user.press("ctrl+l", "enter", "escape", "s")
        assert user.row("─ 2-gram mle")[1:3] == ["2-gram", "laplace"]
        first = user.row("▸ ")
        assert ".250" in first
        assert "1.00" in first
        await user.press("x")
        assert "model 2-gram mle" in user.text
        await user.press("v", "enter")
        assert "laplace" not in user.text


async def test_a_half_typed_word_is_completed_by_a_bpe_model(drive):
    corpus = lx.Corpus.read("likes")
    lx.NgramModel.train(corpus, 4, tokenizer=lx.BPE.train(corpus, merges=60)).save("bpe.lxs")
    async with drive("bpe.lxs") as user:
        await user.type("we like che")
        assert "that begins" in user.text
        await user.press("tab")
        assert user.app.pane.text == "we like cherries"


@pytest.mark.parametrize("file", ["neural.lxs", "mixed.lxs", "counts.arpa"])
async def test_any_kind_of_model_file_works_in_every_pane(drive, file):
    corpus = lx.Corpus.read("likes")
    counts, neural = lx.NgramModel.train(corpus), lx.NeuralModel.train(corpus, epochs=20, dim=16)
    models = {"neural.lxs": neural, "counts.arpa": counts}
    model = models.get(file) or lx.Mixture([counts, neural], cache=True)
    model.save(file)
    async with drive("fruit", file) as user:
        await user.type("we like ")
        token, probability = model.next("we like").top(1)[0]
        assert f"P({token} | " in user.text
        assert f"= {probability:.4g}" in user.text
        assert "0-gram" not in user.text
        await user.press("f6")
        await user.type("we like pears")
        assert f"{model.score('we like pears').bits_per_byte:.2f} bits/byte" in user.text
        for key in ("f1", "f2", "f3", "f4"):
            await user.press(key)
            assert "✗" not in user.text


async def test_two_files_open_side_by_side(drive):
    corpus = lx.Corpus.read("gustave")
    lx.NgramModel.train(corpus, 2).save("words.lxs")
    lx.NgramModel.train(corpus, 4, tokenizer="chars").save("letters.lxs")
    async with drive("words.lxs", "letters.lxs") as user:
        await user.type("I ")
        assert user.row("─ 2-gram kneser-ney", "─ 4-gram kneser-ney")
        assert user.row("▸ am ", "▸ a ")
