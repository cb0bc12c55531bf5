from pathlib import Path

from textual import events

TRAINING = "<s> I am Sam </s>\r<s> Sam I am </s>\r\r<s> I do not like rain </s>\r"


async def paste(user, text):
    user.app.post_message(events.Paste(text))
    await user.settle()


async def test_pasted_sentences_become_a_lesson_that_can_be_edited(drive):
    Path("homework.lesson").write_text("precious")
    async with drive("fruit", pane="score") as user:
        await user.press("escape", "O", "ctrl+s")
        assert "at least one sentence" in user.text
        await paste(user, TRAINING)
        await user.press("ctrl+s")
        assert user.row("corpus homework-2.lesson", "2-gram mle")
        await paste(user, "<s> I am Sam </s>\r\nSam I am\r\n")
        assert "P = .667 × .667 × .500 × .500 = 0.1111" in user.text
        assert f"all: perplexity {(1 / 9 * 1 / 18) ** (-1 / 8):.3f} · 8 tokens" in user.text
        await user.press("escape", "O", *"I am", "ctrl+s")
        assert "P = .750 × .750 × .333 × .500 = 0.09375" in user.text
    assert Path("homework.lesson").read_text() == "precious"
    assert Path("homework-2.lesson").read_text().endswith("rain\nI am\n")


async def test_unsaved_sentences_take_a_second_escape_to_lose(drive):
    async with drive("fruit", pane="ngrams") as user:
        await user.press("O", "escape")
        assert "A small corpus" not in user.text
        await user.press("O", *"so far", "escape", *" on", "escape")
        assert user.row("so far on")
        assert user.row("not saved")
        await user.press("escape")
        assert "A small corpus" not in user.text
    assert not Path("homework.lesson").exists()


async def test_the_box_shows_controls_as_signs_and_saves_them_as_they_were(drive):
    file = Path("odd.lesson")
    file.write_text("a \x1b]0;title\x07 苹果\n", encoding="utf-8")
    async with drive(file, pane="ngrams") as user:
        await user.press("O")
        assert user.row("a �]0;title� 苹果")
        await user.press("b", "ctrl+s")
    assert file.read_text(encoding="utf-8") == "a \x1b]0;title\x07 苹果\nb\n"


async def test_a_test_set_keeps_its_repeats(drive):
    Path("two.lesson").write_text("a\na\na\nb\n")
    async with drive("two.lesson", pane="score") as user:
        for _ in range(2):
            await paste(user, "a\nb\nb\n")
            assert f"all: perplexity {(3 / 64) ** (-1 / 6):.3f} · 6 tokens" in user.text


async def test_no_pasted_line_is_lost_from_a_prompt(drive):
    async with drive("fruit") as user:
        await paste(user, "I like apples\nI love ")
        assert user.app.pane.text == "I like apples\nI love "
        assert user.row("▸ oranges")


async def test_an_edited_lesson_keeps_its_settings(drive):
    Path("mine.lesson").write_text("I am Sam\n")
    async with drive("mine.lesson", pane="ngrams") as user:
        await user.press("s", "O", *"Sam I am", "ctrl+s")
        assert user.row("corpus mine.lesson", "2-gram laplace")
        assert user.row("sam i")
