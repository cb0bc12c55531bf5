"""The app as a real process, in a pseudo-terminal."""

import os
import signal
import subprocess
import sys

import pexpect
import pytest

APP = f"{sys.executable} -m lexiscope_tui"
LEAVE_FULL_SCREEN = "\x1b[?1049l"


@pytest.fixture
def launch():
    children = []

    def run(command, until):
        child = pexpect.spawn("sh", ["-c", command], encoding="utf-8", timeout=120)
        children.append(child)
        child.expect_exact(until)
        return child

    yield run
    for child in children:
        child.close(force=True)


def test_text_can_be_piped_in_and_keys_still_work(launch):
    child = launch(f"echo 'owls hunt mice' | {APP} -", "entropy")
    child.send("owls \t")
    child.expect_exact("P(mice | <s> owls hunt)")
    child.send("\x1bOP/mice")
    child.expect_exact("1 time")
    child.sendcontrol("q")
    child.expect(pexpect.EOF)
    assert child.wait() == 0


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
