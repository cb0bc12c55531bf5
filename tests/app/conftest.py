"""Drive the app as a user does: by keys, reading the screen."""

import asyncio
import shlex
from contextlib import asynccontextmanager

import pytest

import lexiscope_tui.faults
from lexiscope_tui.app import LexiscopeApp

PATIENCE = 120  # seconds, since a first run compiles kernels


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def underlined(self):
        strips = self.app.screen._compositor.render_strips()
        return "".join(s.text for strip in strips for s in strip if s.style and s.style.underline)

    def row(self, *words):
        """The first line of the screen with all of these in it, split at its spaces."""
        found = [line for line in self.lines if all(word in line for word in words)]
        assert found, self.text
        return found[0].split()

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.003)

    async def settle(self):
        """Wait for the jobs, and for those that their results start."""
        calm = 0
        while calm < 2:
            calm = calm + 1 if self._is_idle() else 0
            await self.until(self._is_idle)
            await self.pilot.pause(0)

    def _is_idle(self):
        return not self.app.is_running or (self.app.jobs.idle and not self.app.has_keys_in_hand)

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        await self.pilot.press(*text)
        await self.settle()

    async def copied_commands(self):
        """Press Y, and return the arguments of each command that it copies."""
        await self.press("Y")
        commands = map(shlex.split, self.app.clipboard.split(" && "))
        return [words[words.index("lexiscope") + 1 :] for words in commands]


@pytest.fixture
def faults(monkeypatch):
    """The app lives through its own faults, so a test must be told of them."""
    found, describe = [], lexiscope_tui.faults._fault
    monkeypatch.setattr("lexiscope_tui.faults._fault", lambda e: found.append(e) or describe(e))
    yield found
    if found:
        raise found[0]


@pytest.fixture
def drive(tmp_path, monkeypatch, faults):
    """`async with drive("fruit", pane="ngrams") as user:`, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    # The pilot sleeps twice after each key. `settle` waits for exactly what is needed instead.
    monkeypatch.setattr("textual._wait.SLEEP_GRANULARITY", 0.001)

    @asynccontextmanager
    async def run(*paths, size=(80, 24), settled=True, **options):
        app = LexiscopeApp([str(path) for path in paths], **options)
        async with app.run_test(size=size) as pilot:
            user = User(pilot)
            if settled:
                await user.settle()
            yield user

    return run
