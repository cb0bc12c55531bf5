from pathlib import Path

import lexiscope as lx


async def test_stepping_through_the_lecture(drive):
    async with drive("low", pane="bpe") as user:
        assert "3 tie: seen first" in user.text
        await user.press("l")
        assert "e + s → es   9 times, tied with 2 more" in user.text
        await user.press("right", "j")
        for shown in ("step 3 of 9", "est + </w> → est</w>   9 times", "vocabulary 14"):
            assert shown in user.text
        assert "n e w [est</w>]" in user.text
        assert "▸ l + o" in user.text
        assert user.row("4 tokens")[0] == "l│o│w"
        await user.press("G", "i", *"powest")
        assert "<UNK>│o│w │est</w>" in user.text
        await user.press("escape", "h", "w")
        assert "1 changed" in user.text


async def test_playing_ends_at_either_end(drive):
    async with drive("low", pane="bpe") as user:
        await user.press("G", "h", "space")
        assert "▶" in user.text
        await user.until(lambda: "step 9 of 9" in user.text and "▶" not in user.text)
        await user.press("g", "l", "r")
        await user.until(lambda: "step 0 of 9" in user.text and "◀" not in user.text)


async def test_finding_a_token_shows_its_tree_and_its_step(drive):
    async with drive("low", pane="bpe") as user:
        await user.press("slash", *"newe")
        assert "1 found" in user.text
        assert "├ new 7" in user.text
        await user.press("enter")
        assert "step 8 of 9" in user.text
        await user.press("backspace")
        assert "step 0 of 9" in user.text


async def test_a_loaded_tokenizer_is_counted_on_the_open_corpus(drive, cli):
    lx.BPE.train({"west": 9, "zz": 1}, merges=4).save("other.json")
    async with drive("low", pane="bpe") as user:
        await user.press("m", *"other.json", "enter")
        assert "step 4 of 4" in user.text
        assert "z + z → zz   0 times" in user.text
        await user.press("s", "backspace", "1", "enter")
        assert "e + s → es   9 times" in user.text
        (command,) = await user.copied_commands()
        await user.press("x")
        assert "step 1 of 1" in user.text
    best = cli(command[0], "--json", *command[1:]).rows[0]
    assert (best["left"], best["right"], best["count"]) == ("es", "t", 9)


async def test_comparing_and_its_command(drive, cli):
    lx.BPE.train({"a": 1}).save("raw.lxs")
    async with drive("low", pane="bpe") as user:
        await user.press("c", *"raw.lxs", "enter")
        assert user.row("raw.lxs") == ["raw.lxs", "256", "5.938", "1.000", "0.00%", "244"]
        assert "Compression" in user.text
        train, compare = await user.copied_commands()
    cli(*train)
    assert [row["tokens"] for row in cli(compare[0], "--json", *compare[1:]).rows] == [31, 95]


async def test_a_bad_name_leaves_the_pane_working(drive):
    async with drive("low", pane="bpe") as user:
        await user.press("m", *"no.json", "enter")
        assert "no.json does not exist" in user.text
        await user.press("l")
        assert "step 1 of 9" in user.text


async def test_tokens_stay_text_and_a_tall_screen_shows_every_view(drive):
    Path("odd.txt").write_text("[/] \x1b[2J γάτα 中文\n" * 3, encoding="utf-8")
    async with drive("odd.txt", pane="bpe", size=(160, 48)) as user:
        assert "\\xce" in user.text
        await user.press("G", "w")
        for shown in ("[/]", "\\x1b", "␣γάτα", "Merge tree", "Compression", "No pair is left"):
            assert shown in user.text
        assert "\x1b" not in user.text


async def test_a_text_with_nothing_to_merge(drive):
    Path("one.txt").write_text("a")
    async with drive("one.txt", pane="bpe") as user:
        await user.press("l", "space", "v", "v", "x", "enter")
        assert "step 0 of 0" in user.text
