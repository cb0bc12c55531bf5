"""Opening things, jobs, help, the palette, and taking things out of the app."""

import subprocess
import sys
import threading

import pytest
from rich.cells import cell_len
from textual import events

import lexiscope as lx
from lexiscope_corpora import CORPORA
from lexiscope_tui.keys import declared, meaning
from lexiscope_tui.opening import _model_path
from lexiscope_tui.reproducing import shell_line

OURS = ["corpus", "ngrams", "complete"]
AWKWARD = "[/] [b \x1b[2J \x1b]52;c;aGk=\x07 \u202eabc 自然言語 =1+1 plain\n"


def test_nothing_heavy_is_imported_before_the_first_paint():
    program = (
        "import sys, lexiscope_tui.cli, lexiscope_tui.app as app; app.LexiscopeApp();"
        "print(sorted({'numba', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "does not exist"), (b"", "is empty"), (b"%PDF-1.7\n\x00\x01\x02\xff", "not")],
)
async def test_a_bad_file_is_explained_and_the_app_lives_on(drive, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "[b]ad.txt").write_bytes(content)
    async with drive("[b]ad.txt") as user:
        assert user.row("✗ [b]ad.txt", cause)
        await user.type("fruit")
        await user.press("enter")
        assert user.row("corpus fruit", "2-gram mle")


async def test_a_bad_file_leaves_the_open_corpus_in_place(drive):
    async with drive("fruit") as user:
        await user.press("ctrl+o", *"nowhere", "enter")
        assert "nowhere does not exist" in user.text
        await user.press("escape")
        assert user.row("corpus fruit", "2-gram mle")


async def test_the_picker_walks_into_folders(drive, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "owls.txt").write_text("owls hunt\n")
    async with drive("fruit") as user:
        await user.press("ctrl+o", "n", "tab", "down", "enter")
        assert user.row("corpus owls.txt", "5-gram kneser-ney")
        assert user.row("▸ owls")


@pytest.mark.parametrize("name", ["model.lxs", "model.arpa"])
async def test_a_model_file_opens_in_place_of_training(drive, name):
    lx.NgramModel.train(lx.Corpus.from_text("owls hunt mice"), order=3).save(name)
    async with drive("fruit", name) as user:
        await user.type("owls ")
        assert user.row("▸ hunt")
        await user.press("f3")
        assert user.row("3-gram", "corpus fruit")
        assert [command[-1] for command in await user.copied_commands()] == [name]
        await user.press("m", "d", "d", "s")
        assert user.app.is_running


async def test_saving_asks_before_replacing_and_never_replaces_an_input(drive, tmp_path):
    (tmp_path / "owls.txt").write_text("owls hunt\n")
    (tmp_path / "ngram.lxs").write_text("precious")
    async with drive("owls.txt", pane="ngrams") as user:
        await user.press("e", *"owls.txt", "enter")
        assert "also an input" in user.text
        await user.press("escape", "ctrl+s", "enter")
        assert (tmp_path / "ngram.lxs").read_text() == "precious"
        await user.press("enter")
        assert lx.load("ngram.lxs").label == "5-gram kneser-ney"


async def test_jobs_are_replaced_cancelled_and_survived(drive, faults):
    results, release = [], threading.Event()

    def endless(progress):
        progress.start("Pondering", 10)
        while not release.wait(0.005):
            progress.advance(0)

    async with drive("fruit") as user:
        pane = user.app.pane
        pane.job("Slow", lambda progress: release.wait() and "stale", results.append)
        pane.job("Quick", lambda progress: "fresh", results.append)
        await user.settle()

        pane.job("Thinking", endless, results.append)
        await user.until(lambda: "Thinking · Pondering" in user.text)
        await user.press("ctrl+c")
        assert "Stopped." in user.text
        release.set()

        pane.job("Failing", lambda progress: {}["[/]\x1b"], results.append)
        await user.settle()
        assert r"KeyError: '[/]\x1b'" in user.text
        await user.type("i ")
        assert user.row("▸ like")
    assert results == ["fresh"]
    faults.clear()


async def test_one_ctrl_c_never_quits(drive):
    async with drive("fruit") as user:
        await user.press("ctrl+c", "i", "ctrl+c")
        assert "nothing to stop" in user.text
        assert user.app.return_code is None
        await user.pilot.press("ctrl+c")
        await user.until(lambda: user.app.return_code == 0)


async def test_keys_that_arrive_together_keep_their_order(drive):
    async with drive("fruit") as user:
        for key in ["i", "space", "tab", "a", "f1", "slash", "q"]:
            character = {"space": " ", "slash": "/"}.get(key)
            user.app.post_message(events.Key(key, character))
        await user.until(lambda: "/ q" in user.text)
        await user.press("f4")
        assert "› i like a" in user.text


async def test_a_search_typed_before_its_pane_is_ready_waits_for_it(drive, monkeypatch):
    go, tokenize = threading.Event(), lx.tokenize_corpus
    monkeypatch.setattr(lx, "tokenize_corpus", lambda *a, **k: go.wait() and tokenize(*a, **k))
    async with drive("fruit", pane="corpus", settled=False) as user:
        await user.pilot.press("slash", "q", "u")
        go.set()
        await user.until(lambda: "/ qu" in user.text or user.app.return_code is not None)
        assert user.app.return_code is None


@pytest.mark.parametrize("pane", OURS)
async def test_help_lists_every_action(drive, pane):
    async with drive("fruit", pane=pane, size=(160, 70)) as user:
        app = user.app
        await user.press("escape", "question_mark")
        for binding in [*declared(app.pane), *declared(app)]:
            assert meaning(binding) in user.text


async def test_the_palette_runs_a_panes_action(drive):
    async with drive("fruit") as user:
        await user.press("ctrl+p")
        assert user.row("▸ Accept the chosen token", "Tab")
        await user.type("method next")
        assert user.row("▸ Next smoothing method")
        await user.press("enter")
        assert "2-gram laplace" in user.text
        await user.press("ctrl+p", *"n-grams", "enter")
        assert "2-grams" in user.text
        await user.press("ctrl+p", *"zzz", "enter")
        assert "No action has those words" in user.text


@pytest.mark.parametrize("size", [(80, 24), (160, 48), (40, 12)])
async def test_awkward_tokens_stay_text_in_every_pane(drive, tmp_path, size):
    (tmp_path / "odd.txt").write_text(AWKWARD * 2)
    async with drive("odd.txt", pane="corpus", size=size) as user:
        await user.press("t", "right", "enter")
        screens = [user.lines]
        for keys in (["j", "enter"], ["f3"], ["m"], ["f4", *["tab"] * 6], ["enter"]):
            await user.press(*keys)
            screens.append(user.lines)
    for lines in screens:
        assert not set("\x1b\x07\u202e") & set("".join(lines))
        assert {cell_len(line) for line in lines} == {size[0]}
    if size != (40, 12):
        assert all(token in "".join(screens[0]) for token in ["[/]", r"\x1b[2J", "自然言語"])


async def test_no_color_leaves_every_colour_to_the_terminal(drive, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with drive("fruit") as user:
        styles = {s.style for strip in user.app.screen._compositor.render_strips() for s in strip}
    colours = [colour for style in styles if style for colour in (style.color, style.bgcolor)]
    assert colours
    assert all(colour is None or colour.is_default for colour in colours)


async def test_an_export_stays_text_in_a_spreadsheet(drive, tmp_path):
    (tmp_path / "sums.txt").write_text("=1+1 =1+1 é\n")
    async with drive("sums.txt", pane="corpus") as user:
        await user.press("t", "right", "enter", "e", "enter")
        assert "Wrote 2 rows to types.csv" in user.text
    rows = (tmp_path / "types.csv").read_text("utf-8-sig").splitlines()
    assert rows == ["token,count", "'=1+1,2", "é,1"]


def test_a_copied_command_reaches_the_shell_as_it_was():
    arguments = ["it's", "$(date) `date` !!", "a\nb", "\x1b[2J\\", "\u202e", ""]
    command = shell_line([arguments])
    assert command.isprintable()
    script = f'lexiscope() {{ printf "%s\\0" "$@"; }}; {command}'
    assert subprocess.check_output(["bash", "-c", script]).decode().split("\0")[:-1] == arguments


@pytest.mark.parametrize("broken", ["action_accept", "_show_choice", "_sample_soon"])
async def test_a_fault_becomes_a_message_and_the_app_lives_on(drive, faults, monkeypatch, broken):
    async with drive("gustave") as user:
        with monkeypatch.context() as patch:
            patch.setattr(type(user.app.pane), broken, lambda self: 1 / 0)
            await user.press("tab")
            await user.until(lambda: "A fault in Lexiscope: ZeroDivisionError" in user.text)
        faults.clear()
        await user.press("ctrl+u")
        await user.type("I love ")
        assert user.row("▸ natural")


@pytest.mark.parametrize("name", ["someone/theirs", "theirs/"])
async def test_a_tokenizer_opens_by_its_hub_name_or_its_folder(drive, tmp_path, monkeypatch, name):
    bpe = lx.BPE.train(lx.Corpus.read("low"), merges=5, level="byte")
    monkeypatch.setattr("lexiscope.tokenize.bpe.formats.hub.read", lambda name: bpe)
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs" / "config.json").write_text("{}")
    bpe.save(tmp_path / "theirs" / "tokenizer.json")
    async with drive("fruit", name) as user:
        assert (user.app.pane.id, user.app.workspace.text.name) == ("bpe", "fruit")
        assert user.app.pane.in_use.model.size == bpe.size


def test_a_corpus_of_the_catalogue_is_not_taken_for_a_hub_name():
    assert _model_path("ptb/train") is None


async def test_the_picker_leads_to_typing_a_corpus(drive):
    async with drive("fruit") as user:
        installed = sum(not entry.downloads for entry in CORPORA.values())
        await user.press("ctrl+o", *["down"] * installed, "enter")
        assert type(user.app.screen).__module__ == "lexiscope_tui.homework"


def test_opening_a_model_needs_no_extra():
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['cloudpickle', 'dask', 'distributed']));"
        "from lexiscope.native.warmup import kernels_in; assert kernels_in('lexiscope')"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


async def test_a_form_keeps_its_labels_and_what_was_typed(drive):
    async with drive("fruit") as user:
        await user.press("ctrl+t", "3", "down", "right", "tab", *"0.5")
        assert user.row("Order", " 3 ")
        assert user.row(" α ", "0.5")
        await user.press("enter")
        assert "3-gram laplace α=0.5" in user.lines[0]
