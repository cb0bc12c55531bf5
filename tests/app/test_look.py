"""Every pane stays legible: on any screen, in any script, with few colours or none."""

from pathlib import Path

import pytest
from rich.cells import cell_len
from rich.color import ColorType

from lexiscope_tui.panes import PANES
from lexiscope_tui.widgets.plot import Plot, Series

KEYS = [f"f{number}" for number in range(1, len(PANES) + 1)]


def styles(user):
    return [s.style for strip in user.app.screen._compositor.render_strips() for s in strip]


async def at_rest(user):
    await user.pilot.pause(0.05)
    await user.until(lambda: "drawing…" not in user.text and "^C stop" not in user.text)
    await user.settle()


async def test_it_comes_back_from_a_tiny_screen_as_it_was(drive):
    async with drive("gustave", pane="ngrams") as user:
        for key in KEYS:
            await user.press(key)
            await at_rest(user)
            before = user.text
            for size in [(160, 48), (30, 9), (1, 1), (80, 24)]:
                await user.pilot.resize_terminal(*size)
                await user.settle()
                assert "✗" not in user.text
            await at_rest(user)
            assert user.text == before


@pytest.mark.parametrize(("pane", "row"), [("ngrams", "i am"), ("score", "I am Gustave")])
async def test_a_small_screen_keeps_the_list_and_the_current_tab(drive, pane, row):
    async with drive("gustave", pane=pane, size=(56, 18)) as user:
        assert PANES[pane].title in user.lines[1]
        assert "…" not in user.lines[1]
        assert any(row in line or "▸" in line for line in user.lines)


@pytest.mark.parametrize("no_colour", [False, True])
async def test_only_the_terminals_own_colours_are_used(drive, monkeypatch, no_colour):
    monkeypatch.setenv("NO_COLOR", "1") if no_colour else monkeypatch.delenv("NO_COLOR", False)
    allowed = {ColorType.DEFAULT} if no_colour else {ColorType.DEFAULT, ColorType.STANDARD}
    async with drive("gustave", size=(160, 48)) as user:
        for key in (*KEYS, "ctrl+t"):
            await user.press(key)
            used = [style for style in styles(user) if style]
            assert {style.color.type for style in used if style.color} <= allowed
            assert {style.bgcolor.type for style in used if style.bgcolor} <= {ColorType.DEFAULT}


async def test_columns_line_up_in_any_script(drive):
    Path("mixed.txt").write_text("中 سلام 🙂 plain\n" * 7, encoding="utf-8")
    async with drive("mixed.txt", pane="ngrams") as user:
        counts = [line.partition(" 7 ")[0] for line in user.lines[6:11]]
        assert len({cell_len(before) for before in counts}) == 1
        assert {cell_len(line) for line in user.lines} == {80}


async def test_rows_show_beyond_the_cursor_and_a_double_click_keeps_its_row(drive):
    async with drive("likes", pane="corpus", size=(80, 20)) as user:
        await user.press(*"j" * 11)
        cursor = next(y for y, line in enumerate(user.lines) if "▸" in line)
        token = user.lines[cursor + 2].split()[1]
        await user.pilot.double_click(offset=(10, cursor + 2))
        await user.settle()
        assert user.row("/ ") == ["/", token]


async def test_only_surprise_makes_a_word_of_the_chosen_sentence_bold(drive):
    async with drive("gustave", pane="score") as user:
        await user.press(*"I am", "down")
        strip = user.app.screen._compositor.render_strips()[
            next(y for y, line in enumerate(user.lines) if "▸" in line)
        ]
        assert [each.style.bold for each in strip if each.text.strip() == "am"] == [None]


@pytest.mark.parametrize(
    ("x", "labels"),
    [
        ([256, 8256], "500 1k 2k 5k"),
        ([1, 1000], "1 10 100 1k"),
        ([100, 300], "100 150 200 250 300"),
    ],
)
def test_a_log_axis_has_round_ticks(x, labels):
    assert Plot([Series(x, [0, 1])], log_x=True)(50, 8)[-1].plain.split() == labels.split()


async def test_the_text_scrolls_back_through_long_and_short_sequences(drive):
    Path("long.txt").write_text("a b\n" * 5 + " ".join(f"w{n}" for n in range(5000)) + "\nend\n")
    async with drive("long.txt", pane="corpus") as user:
        await user.press("tab")
        top = user.text
        await user.press("pagedown", "j", "k", "pageup")
        assert user.text == top
        await user.press("G")
        assert "w4999│" in user.text
        assert "end│" in user.lines[-3]
