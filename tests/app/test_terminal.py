"""The app as a real process, in a pseudo-terminal."""

import os
import signal
import subprocess
import sys

import pexpect
import pyte
import pytest

APP = f"{sys.executable} -m lexiscope_tui"
LEAVE_FULL_SCREEN = "\x1b[?1049l"


class Watched(pexpect.spawn):
    """The app sends only what changed, so its output is read through a terminal emulator."""

    def __init__(self, command):
        super().__init__("sh", ["-c", command], encoding="utf-8", timeout=120)
        self.screen = pyte.Screen(80, 24)
        self._stream = pyte.Stream(self.screen)

    def wait_for(self, text):
        while not any(text in row for row in self.screen.display):
            self._stream.feed(self.read_nonblocking(1 << 16, self.timeout))


@pytest.fixture
def launch():
    children = []

    def run(command, until):
        children.append(child := Watched(command))
        child.wait_for(until)
        return child

    yield run
    for child in children:
        child.close(force=True)


def test_text_can_be_piped_in_and_keys_still_work(launch):
    child = launch(f"echo 'owls hunt mice' | {APP} -", "entropy")
    child.send("owls \t")
    child.wait_for("P(mice | <s> owls hunt)")
    child.send("\x1bOP/mice")
    child.wait_for("1 time")
    child.sendcontrol("q")
    child.expect(pexpect.EOF)
    assert child.wait() == 0


def test_a_model_file_opens(launch, cli):
    assert cli("train", "ngram", "gustave", "-o", "gustave.lxs").status == 0
    child = launch(f"exec {APP} gustave.lxs", "entropy")
    child.send("I am ")
    child.wait_for("P(</s> | i am)")


def test_escape_is_a_key_alone_and_part_of_an_arrow_key(launch):
    child = launch(f"exec {APP} fruit", "entropy")
    child.send("I \x1b[Dx")
    child.wait_for("› Ix")
    child.send("\x1b")
    child.wait_for("q quit")


def test_a_resize_paints_everything_again(launch):
    child = launch(f"exec {APP} fruit", "entropy")
    child.screen.reset()
    child.kill(signal.SIGWINCH)
    child.wait_for("4 Complete")


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
def test_a_signal_restores_the_terminal(launch, number):
    child = launch(f"exec {APP} fruit", "entropy")
    child.kill(number)
    child.expect_exact(LEAVE_FULL_SCREEN)
    child.expect(pexpect.EOF)


def test_it_ends_when_its_terminal_closes_without_a_signal():
    ours, theirs = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    app = subprocess.Popen([*APP.split(), "fruit"], start_new_session=True, **streams)
    try:
        os.close(theirs)
        os.read(ours, 1)
        os.close(ours)
        assert app.wait(timeout=30) is not None
    finally:
        app.kill()


def test_without_a_terminal_it_says_so():
    run = subprocess.run(
        APP.split(), input="", capture_output=True, text=True, start_new_session=True
    )
    assert run.returncode == 1
    assert "needs a terminal" in run.stderr
