"""Real processes, stopped in the middle of their work."""

import resource
import signal
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "lexiscope_tui"]


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "model.lxs"
    path.write_bytes(b"the old model")
    yield path
    assert path.read_bytes() == b"the old model"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_stops_training_quietly_and_the_old_file_stays(old, stop):
    text = "the owls hunt at night\n" * 3000
    command = [*COMMAND, "train", "neural", "-", "-o", old, "--epochs", "9999", "--dim", "512"]

    def default_signals():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, preexec_fn=default_signals, **pipes) as process:
        process.stdin.write(text)
        process.stdin.close()
        assert process.stderr.readline().startswith("Epoch 1")
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
        assert process.wait() in (128 + stop, -signal.SIGKILL)


def test_a_write_that_runs_out_of_room_is_one_line(old):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    command = [*COMMAND, "train", "ngram", "likes", "-o", old]
    run = subprocess.run(
        command, preexec_fn=small_disk, capture_output=True, text=True, check=False
    )
    assert run.returncode == 1
    assert run.stderr.splitlines() == [f"lexiscope: Cannot write {old}: File too large."]
