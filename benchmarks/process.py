"""Run each trial in a process of its own, so that no contender warms or weighs on another."""

import os
import pickle
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.job import Contender, Figures, Peer, Trial

_ROOT = Path(__file__).parents[1]
_PROBE = """
import sys, importlib.metadata, importlib.util
for module, _, version in (wanted.partition("==") for wanted in sys.argv[1:]):
    assert importlib.util.find_spec(module)
    assert not version or importlib.metadata.version(module).startswith(version)
"""


class TrialError(Exception):
    """A contender failed. The message is the end of what it printed."""


def python_for(peer: Peer, pythons: Sequence[str]) -> str | None:
    """The first Python that can run this peer, if any can."""
    if not all(map(shutil.which, peer.programs)):
        return None
    for python in pythons:
        probe = subprocess.run([python, "-c", _PROBE, *peer.modules], capture_output=True)
        if probe.returncode == 0:
            return python
    return None


def run(contender: Contender, trial: Trial, python: str = sys.executable) -> tuple[Trial, Figures]:
    """The trial with its measurements filled in, and the contender's own figures."""
    message = trial.folder.with_suffix(".pickle")
    message.write_bytes(pickle.dumps((contender, trial)))
    threads = dict.fromkeys(("RAYON_NUM_THREADS", "OMP_NUM_THREADS"), str(trial.threads))
    child = subprocess.run(
        [python, "-m", __name__, message],
        cwd=_ROOT,
        env=os.environ | threads,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if child.returncode:
        raise TrialError(child.stdout[-2000:].decode(errors="replace"))
    result: tuple[Trial, Figures] = pickle.loads(message.read_bytes())
    return result


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


def run_command(*arguments: object) -> Cost | None:
    """One `lexiscope` command as a whole process, or None if it fails."""
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    command = [sys.executable, "-m", "lexiscope_tui", *map(str, arguments)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=quiet, stderr=quiet).pid, 0)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return None if status else Cost(time.perf_counter() - start, peak)


def _serve(message: Path) -> None:
    contender, trial = pickle.loads(message.read_bytes())
    figures = {name: float(value) for name, value in (contender(trial) or {}).items()}
    message.write_bytes(pickle.dumps((trial, figures)))


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
