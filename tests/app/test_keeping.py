"""What the app keeps: trained models in the cache, its place, and the list of what is loaded."""

import gc
import io
import json
import os
import signal
import sys
import threading
import time
import weakref
from pathlib import Path

import pexpect
import pyte
import pytest

import lexiscope as lx
from lexiscope.ngram.arpa.spelling import tokenizer_beside
from lexiscope.progress import Progress
from lexiscope_tui.caching import finish_caching, trained
from lexiscope_tui.open_text import OpenText


@pytest.fixture
def trainings(monkeypatch):
    """The kind of each model that is really trained or tuned."""
    done = []
    trainers = [(kind, "train") for kind in (lx.BPE, lx.NgramModel, lx.NeuralModel, lx.Vectors)]
    for kind, name in [*trainers, (lx.Mixture, "tuned")]:

        def counted(*arguments, kind=kind, real=getattr(kind, name), **options):  # noqa: B008
            done.append(kind.kind)
            return real(*arguments, **options)

        monkeypatch.setattr(kind, name, counted)
    return done


def rewrite(path, text):
    """With the same size and time."""
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


def counts(text):
    def train():
        return lx.NgramModel.train(text.tokenized(Progress()), 2)

    used = trained(text, "test", train, Progress())
    assert finish_caching(30)
    return used.model


def test_the_cache_goes_by_content(tmp_path, trainings):
    path, copy = tmp_path / "a.txt", tmp_path / "b.txt"
    for each in (path, copy):
        each.write_text("owls hunt")
        counts(OpenText((str(each),)))
    assert len(trainings) == 1
    rewrite(path, "owls swim")
    assert counts(OpenText((str(path),))).next("owls").top(1)[0][0] == "swim"


def test_a_file_that_changes_while_it_is_open_spoils_nothing(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("owls hunt")
    text = OpenText((str(path),))
    text.tokenized(Progress())
    rewrite(path, "owls swim")
    counts(text)
    assert counts(OpenText((str(path),))).next("owls").top(1)[0][0] == "swim"


def test_a_changed_tokenizer_is_not_answered_from_the_cache(tmp_path):
    file, sizes = str(tmp_path / "bpe.lxs"), []
    for merges in (1, 3):
        lx.BPE.train(lx.Corpus.read("low"), merges=merges).save(file)
        sizes.append(counts(OpenText(("low",), tokenizer=file)).tokenizer.size)
    assert sizes[1] == sizes[0] + 2


async def leave(user):
    user.app.session.finish()
    assert finish_caching(30)


async def test_every_pane_comes_back_with_nothing_retrained(drive, trainings):
    Path("text.txt").write_text("\n".join(lx.Corpus.read("likes").sequences()))
    visits = {
        "f1": ["slash", *"love", "enter", "r"],
        "f2": ["right", "right", "x", "left", "v"],
        "f3": ["s", "N", "slash", *"we", "enter", "j", "d"],
        "f4": [*"we l", "down", "ctrl+n", "pageup"],
        "f5": [*"apples", "down", "t", "right", "enter", "v", "enter", "j"],
        "f6": [*"we park", "enter", "tab", "T", "3", "enter"],
    }

    async def screens(user):
        seen = []
        for key in visits:
            await user.press(key)
            seen.append(user.lines[:3] + user.lines[4:14])  # a text box suggests only at times
        return seen

    async with drive("text.txt", keeps_place=True) as user:
        for pane, keys in visits.items():
            await user.press(pane, *keys)
        before = await screens(user)
        await leave(user)
    assert set(trainings) == {"bpe", "ngram", "neural", "vectors", "mixture"}
    trainings.clear()
    async with drive(keeps_place=True) as user:
        assert user.app.pane.id == "score"
        for now, then in zip(await screens(user), before, strict=True):
            assert now == then
    assert not trainings


async def test_which_start_goes_back(drive, monkeypatch, tmp_path):
    async def start(*paths, **options):
        async with drive(*paths, keeps_place=True, **options) as user:
            await leave(user)
            return user.app.workspace.text.name, user.app.pane.text

    async with drive("fruit", keeps_place=True) as user:
        await user.type("I l")
        await leave(user)
    assert await start() == ("fruit", "I l")
    assert await start("gustave") == ("gustave", "")
    assert await start("fruit") == ("fruit", "I l")
    assert await start("fruit", fresh=True) == ("fruit", "")
    monkeypatch.chdir(tmp_path.parent)
    assert await start() == ("sotu", "")


async def test_a_file_that_has_changed_or_moved_is_told_of(drive, tmp_path):
    path = tmp_path / "owls.txt"
    path.write_text("owls hunt")
    async with drive("owls.txt", keeps_place=True) as user:
        await user.press("ctrl+t", "2", "enter", *"owls ")
        await leave(user)
    rewrite(path, "owls swim")
    async with drive(keeps_place=True) as user:
        assert "owls.txt has changed" in user.text
        assert user.row("▸ swim")
        assert "2-gram" in user.lines[0]
        await leave(user)
    path.rename("moved.txt")
    async with drive(keeps_place=True) as user:
        assert "not restored. owls.txt does not exist" in user.text


async def test_piped_text_comes_back_only_if_it_is_piped_again(drive, monkeypatch, trainings):
    for keys in ("owls ", ""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"owls hunt mice")))
        async with drive("-", keeps_place=True) as user:
            await user.type(keys)
            assert user.row("▸ hunt")
            await leave(user)
    assert trainings == ["ngram"]
    async with drive(keeps_place=True) as user:
        assert "Piped text cannot be read again" in user.text


async def test_starting_afresh_leaves_the_session_to_go_back_to(drive):
    async with drive("fruit", keeps_place=True) as user:
        await user.press(*"I l", "ctrl+p", *"afresh", "enter")
        assert (user.app.workspace.text.name, user.app.pane.text) == ("sotu", "")
        await leave(user)
    async with drive("fruit", keeps_place=True) as user:
        assert user.app.pane.text == "I l"


@pytest.mark.parametrize(
    ("old", "new"), [("{", "["), ('"version": 1', '"version": 2'), ('"complete"', "7")]
)
async def test_a_bad_session_file_is_passed_over(drive, kept, old, new):
    async with drive("fruit", keeps_place=True) as user:
        await user.type("I l")
        await leave(user)
    (file,) = (kept / "sessions").iterdir()
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    file.write_text(file.read_text().replace(old, new))
    async with drive("fruit", keeps_place=True) as user:
        assert user.app.pane.is_ready
        assert user.app.pane.text == ""


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_a_killed_app_comes_back(tmp_path, kept, number):
    def run(*paths):
        arguments = ["-m", "lexiscope_tui", *paths]
        child = pexpect.spawn(sys.executable, arguments, cwd=tmp_path, encoding="utf-8")
        screen = pyte.Screen(80, 24)
        stream = pyte.Stream(screen)

        def wait_for(text):
            while not any(text in row for row in screen.display):
                stream.feed(child.read_nonblocking(1 << 16, 120))

        return child, wait_for

    def saved():
        files = (kept / "sessions").glob("*.json")
        panes = [json.loads(file.read_text())["session"]["pane"] for file in files]
        return panes == ["ngrams"] and any((kept / "models").glob("*.cached"))

    (tmp_path / "owls.txt").write_text("owls hunt mice")
    child, wait_for = run("owls.txt")
    with child:
        wait_for("entropy")
        child.send("owls hunt \x1bOR")
        wait_for("2-grams")
        deadline = time.monotonic() + 60
        while number == signal.SIGKILL and not saved() and time.monotonic() < deadline:
            time.sleep(0.02)
        child.kill(number)
        child.expect(pexpect.EOF)
    (entry,) = (kept / "models").glob("*.cached")
    written = entry.stat().st_ino
    child, wait_for = run()
    with child:
        wait_for("2-grams")
        child.send("\x1bOS")
        wait_for("P(mice | <s> owls hunt)")
    assert entry.stat().st_ino == written


async def test_an_unchanged_session_is_not_written_again(drive, kept):
    async with drive("fruit", keeps_place=True) as user:
        user.app.session.save()
        await user.until(lambda: list(kept.glob("sessions/*.json")))
        await user.press("ctrl+c")
        (file,) = kept.glob("sessions/*.json")
        file.unlink()
        await leave(user)
    assert not file.exists()


async def test_the_list_switches_exports_and_drops(drive, trainings):
    async with drive("fruit") as user:
        await user.press("escape", "S", "o", *"gustave", "enter", "f12")
        assert user.row("clear cache", "of 4GB")
        await user.press("G", "enter")
        assert user.row("corpus fruit", "2-gram kneser-ney")
        assert trainings == ["ngram"] * 2
        beside = tokenizer_beside(Path("ngram.arpa"))
        beside.write_text("precious")
        await user.press("f12", "e", "enter")
        assert beside.read_text() == "precious"
        await user.press("enter")
        assert lx.load("ngram.arpa").order == 2
        await user.press("f12", "s", "enter", "escape")
        assert [command[-2] for command in await user.copied_commands()] == ["ngram.lxs"]

        await user.press("f12", "G", "k", "d")
        assert "No file holds 2-gram mle" in user.text
        await user.press("d")
        assert [text.name for text in user.app.workspace.texts] == ["fruit"]
        assert finish_caching(30)
        await user.press("f12", "c", "c")
        assert user.row("cache: 0B")


async def test_dropping_a_model_frees_it(drive):
    lx.NgramModel.train(lx.Corpus.from_text("owls hunt mice"), order=3).save("owls.lxs")
    async with drive("fruit", "owls.lxs") as user:
        model = weakref.ref(user.app.pane.in_use.model)
        await user.press(*"owls ", "f3", "f6", "f4", "f12", "d")
        assert "Dropped 3-gram" in user.text
        assert "› owls" in user.text
        await user.pilot.pause(0.2)
        gc.collect()
        assert model() is None


async def test_a_second_open_does_not_lose_the_first(drive, monkeypatch):
    lx.Vectors.of(["a", "b"], [[1, 0], [1, 1]]).save("slow.lxs")
    go, load = threading.Event(), lx.load
    monkeypatch.setattr(lx, "load", lambda *a, **k: go.wait() and load(*a, **k))
    async with drive("fruit") as user:
        user.app.opener.open(["slow.lxs"])
        user.app.opener.open(["gustave"])
        go.set()
        await user.settle()
        assert user.app.workspace.text.name == "gustave"
        assert user.app.workspace.models["vectors"].path == "slow.lxs"


async def test_a_saved_model_comes_back_from_its_file_without_the_cache(
    drive, trainings, monkeypatch
):
    monkeypatch.setenv("LEXISCOPE_MODEL_CACHE_SIZE", "0")
    async with drive("fruit", pane="vectors", keeps_place=True) as user:
        await user.press("ctrl+s", "enter")
        await leave(user)
    async with drive(keeps_place=True) as user:
        assert "Nearest to" in user.text
    assert trainings == ["vectors"]


def test_a_model_that_took_long_is_cached_before_it_is_shown(kept, monkeypatch):
    monkeypatch.setattr("lexiscope_tui.caching._SECONDS_WORTH_A_WAIT", 0)
    text = OpenText(("fruit",))
    trained(text, "test", lambda: lx.NgramModel.train(text.corpus(Progress())), Progress())
    assert list(kept.glob("models/*.cached"))


async def test_opening_a_changed_file_again_sets_its_old_models_apart(drive, tmp_path, trainings):
    path = tmp_path / "owls.txt"
    path.write_text("owls hunt")
    async with drive("owls.txt", keeps_place=True) as user:
        rewrite(path, "owls swim")
        await user.press("ctrl+o", *"owls.txt", "enter", *"owls ")
        assert user.row("▸ swim")
        assert len(user.app.workspace.texts) == 1
        await user.press("f12", "G", "enter", "escape", "Y")
        assert "No file holds the model" in user.text
        await leave(user)
    async with drive(keeps_place=True) as user:
        assert user.row("▸ hunt")
        assert "(earlier owls.txt)" in user.lines[0]
    assert trainings == ["ngram"] * 2
