"""Long work is never thrown away unless the user means it to be."""

import threading
from pathlib import Path

import pytest

import lexiscope as lx
from lexiscope_tui.export import Export


@pytest.fixture
def slow_training(monkeypatch):
    """Vectors train until this event is set."""
    go, train = threading.Event(), lx.Vectors.train

    def held(*arguments, progress, **options):
        while not go.wait(0.005):
            progress.advance(0)
        return train(*arguments, progress=progress, **options)

    monkeypatch.setattr(lx.Vectors, "train", held)
    return go


async def an_hour_into_training(user):
    await user.until(lambda: "Learning a vector" in user.text)
    (job,) = user.app.jobs.visible
    job.started -= 3600
    return job


async def press(user, *keys, until):
    """`user.press` would wait for the training."""
    await user.pilot.press(*keys)
    await user.until(lambda: until in user.text)


async def test_opening_a_corpus_asks_first(drive, slow_training):
    async with drive("fruit", pane="vectors", settled=False) as user:
        job = await an_hour_into_training(user)
        await press(user, "ctrl+o", *"low", "enter", until="running for 60 minutes")
        await press(user, "enter", "f12", until="Loaded")
        assert user.app.jobs.visible == [job]
        await press(user, "j", "enter", until="lose that work, and use low")
        await press(user, "j", "enter", until="each word of low")
        assert job.progress.cancelled


async def test_quitting_asks_first_and_ctrl_c_stops_the_newer_work(drive, slow_training):
    async with drive("fruit", pane="vectors", settled=False) as user:
        job = await an_hour_into_training(user)
        user.app.pane.job("Searching", lambda progress: slow_training.wait(), print, key="other")
        await press(user, "ctrl+c", until="Stopped.")
        await press(user, "ctrl+r", "ctrl+q", until="lose that work, and quit")
        assert user.app.jobs.visible == [job]
        await user.pilot.press("ctrl+q")
        await user.until(lambda: user.app.return_code == 0)
    slow_training.set()


async def test_training_goes_on_beside_vectors_that_are_opened(drive, slow_training):
    lx.Vectors.of(["a", "b"], [[1, 0], [1, 1]]).save("theirs.lxs")
    async with drive("fruit", pane="vectors", settled=False) as user:
        await an_hour_into_training(user)
        await press(user, "ctrl+o", *"the", "enter", until="Nearest to a")
        slow_training.set()
        await user.settle()
        assert "skipgram 100-d is trained" in user.text
        assert user.app.pane.in_use.path == "theirs.lxs"
        assert len(user.app.workspace.loaded("vectors")) == 2


async def test_a_save_is_not_said_to_have_stopped(drive, monkeypatch):
    go, save = threading.Event(), lx.NgramModel.save
    monkeypatch.setattr(lx.NgramModel, "save", lambda *a: go.wait(30) and save(*a))
    async with drive("fruit") as user:
        await press(user, "ctrl+s", "enter", "ctrl+c", until="Saving cannot be stopped")
        assert user.app.jobs.unstoppable_threads
        go.set()
        await user.settle()
    assert Path("ngram.lxs").exists()


async def test_training_anew_asks_first(drive, slow_training):
    async with drive("fruit", pane="vectors", settled=False) as user:
        job = await an_hour_into_training(user)
        await press(user, "ctrl+t", "l", "enter", until="lose that work, and train anew")
        await press(user, "j", "enter", until="cbow")
        assert job.progress.cancelled


async def test_a_pane_starts_again_when_its_corpus_comes_back(drive, slow_training):
    async with drive("fruit", pane="vectors", settled=False) as user:
        await user.until(lambda: "Learning a vector" in user.text)
        await press(user, "f1", "ctrl+o", *"low", "enter", until="corpus low")
        slow_training.set()
        await user.press("f12", "G", "enter", "f5")
        assert "corpus fruit" in user.text
        assert "Nearest to" in user.text


async def test_unfinished_training_starts_again_beside_older_vectors(drive, slow_training):
    lx.Vectors.of(["a", "b"], [[1, 0], [1, 1]]).save("theirs.lxs")
    async with drive("fruit", "theirs.lxs", keeps_place=True) as user:
        await press(user, "ctrl+t", "l", "enter", until="^C stop")
        user.app.session.finish()
    slow_training.set()
    async with drive(keeps_place=True) as user:
        assert "model cbow" in user.lines[0]


async def test_quitting_asks_while_a_table_is_being_written(drive, monkeypatch):
    go, write = threading.Event(), Export.write
    monkeypatch.setattr(Export, "write", lambda *a: go.wait(30) and write(*a))
    async with drive("fruit", pane="corpus") as user:
        await press(user, "e", "enter", "q", until="Exporting has been running")
        go.set()
        await user.press("enter")
    assert Path("types.csv").exists()


async def test_nothing_is_done_on_the_default_corpus_while_another_opens(drive, monkeypatch):
    go, read, asked = threading.Event(), lx.Corpus.read, []

    def held(source, **options):
        asked.append(source)
        return go.wait(30) and read(source, **options)

    monkeypatch.setattr(lx.Corpus, "read", held)
    async with drive("fruit", settled=False) as user:
        await user.until(lambda: asked)
        await press(user, "ctrl+t", "f1", "tab", *"like", until="Opening")
        go.set()
        await user.settle()
        assert user.row("like apples")
    assert asked == ["fruit"]
