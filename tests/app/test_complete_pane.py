import pytest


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


async def test_the_copied_command_gives_the_same_numbers(drive, cli):
    async with drive("gustave") as user:
        await user.type("I ")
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
