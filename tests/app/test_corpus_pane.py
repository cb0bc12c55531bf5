from pathlib import Path

import lexiscope as lx


async def test_sizes_tokens_and_views(drive):
    async with drive("fruit", pane="corpus") as user:
        assert "6 tokens · 5 types · 2 lines · 1 document" in user.text
        assert "1 i│like│apples│" in user.text
        for title in ("Zipf", "Growth", "Unknown words"):
            await user.press("l")
            assert title in user.text
        assert user.row("66.7%")


async def test_a_wide_screen_shows_everything_at_once(drive):
    async with drive("gustave", pane="corpus", size=(160, 48)) as user:
        assert user.row("Zipf", "Growth", "Unknown words")


async def test_a_wide_screen_exports_the_view_that_has_the_cursor(drive):
    async with drive("gustave", pane="corpus") as user:
        await user.press("h")
        await user.pilot.resize_terminal(160, 48)
        await user.until(lambda: "Zipf" in user.text)
        await user.press("e", "enter", "tab", "tab", "e", "enter")
    assert Path("types.csv").read_text("utf-8-sig").startswith("token,count")
    assert Path("zipf.csv").read_text("utf-8-sig").startswith("rank,count,fit")


async def test_every_loaded_tokenizer_can_cut_the_text(drive):
    for merges in (1, 2):
        lx.BPE.train(lx.Corpus.read("low"), merges=merges).save(f"{merges}.lxs")
    async with drive("low", "1.lxs", "2.lxs") as user:
        await user.press("f1", "t", "h")
        assert user.row("Tokenizer", "2.lxs")
        await user.press("h")
        assert user.row("Tokenizer", "1.lxs")


async def test_the_preview_scrolls_within_a_sequence(drive, tmp_path):
    (tmp_path / "long.txt").write_text(" ".join(f"w{i}" for i in range(3000)))
    async with drive("long.txt", pane="corpus") as user:
        await user.press("tab")
        start = user.text
        await user.press("pagedown", "j")
        assert "w0│" not in user.text
        await user.press("k", "pageup")
        assert user.text == start
        await user.press("end")
        assert "w2999│" in user.text


async def test_the_concordance_is_centred_and_matches_its_command(drive, cli, tmp_path):
    (tmp_path / "owls.txt").write_text("The Owl hunts.\nAt night an owl sleeps not.\n")
    async with drive("owls.txt", pane="corpus") as user:
        await user.press("slash")
        await user.type("owl")
        await user.press("enter", "j", "y")
        assert user.app.clipboard == "At night an owl sleeps not."
        columns = [line.lower().index("owl") for line in user.lines[5:7]]
        assert columns[0] == columns[1]
        (command,) = await user.copied_commands()
        await user.press("slash", "x")
        assert "No whole tokens spell “owlx”" in user.text
    assert [row["match"] for row in cli(command[0], "--json", *command[1:]).rows] == ["Owl", "owl"]


async def test_enter_on_a_type_and_back(drive):
    async with drive("fruit", pane="corpus") as user:
        await user.press("enter")
        assert "2 times" in user.text
        await user.press("backspace")
        assert "Types" in user.text


async def test_another_tokenizer_reaches_the_models(drive):
    async with drive("fruit", pane="corpus") as user:
        await user.press("t", "left", "enter")
        assert "I│␣│l│i│k│e│" in user.text
        await user.press("f4")
        await user.type("I li")
        assert "tokenizer chars" in user.text
        assert user.row("▸ k")
