"""How the app feels in a real terminal: python -m benchmarks.feel [start] [keys] [models] [idle]

A key's time runs from its being sent until the rows that hold its result are last painted.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Sequence
from itertools import product
from tempfile import TemporaryDirectory

import psutil

from benchmarks.terminal import COLUMNS, ROWS, Terminal, rows_written

APP = [sys.executable, "-m", "lexiscope_tui"]
BARE_APP = [
    sys.executable,
    "-c",
    "from textual.app import App\n"
    "from textual.widgets import Label\n"
    "class Bare(App):\n"
    "    def compose(self): yield Label('Lexiscope')\n"
    "Bare().run()",
]

F1, F2, F3, F4, F5 = "\x1bOP", "\x1bOQ", "\x1bOR", "\x1bOS", "\x1b[15~"
F6 = "\x1b[17~"
DOWN, RIGHT, PAGE_DOWN, CLEAR = "\x1b[B", "\x1b[C", "\x1b[6~", "\x15"
TRAIN_AGAIN = "\x14\r"
SENTENCE = "the state of the union is strong and the people of the world "
RESULT_ROWS, TEXT_BOX_ROW, PROGRESS_ROW = range(7, 20), range(4, 5), ROWS - 1


def measure_start(paths: Sequence[str], repeats: int) -> None:
    def launch(command: list[str], until: str, **environment: str) -> tuple[float, float]:
        with Terminal(command, **environment) as terminal:
            painted = terminal.wait_for("Lexiscope") - terminal.started
            return painted, terminal.wait_for(until) - terminal.started

    launch([*APP, *paths], "entropy")
    bare = statistics.median(launch(BARE_APP, "")[0] for _ in range(repeats))
    warm = [launch([*APP, *paths], "entropy") for _ in range(repeats)]
    painted, live = map(statistics.median, zip(*warm, strict=True))
    print(f"First paint, bare Textual app    {bare:.3f} s")
    print(f"First paint, warm cache          {painted:.3f} s  ({painted / bare:.2f}×)")
    print(f"Live autocomplete, warm cache    {live:.2f} s")

    with TemporaryDirectory() as empty, Terminal([*APP, *paths], LEXISCOPE_CACHE=empty) as terminal:
        painted = terminal.wait_for("Lexiscope") - terminal.started
        loaded = [each.path for each in psutil.Process(terminal.process.pid).memory_maps()]
        terminal.wait_for("Compiling")
        keys = _time_keys(terminal, "the state", TEXT_BOX_ROW)
        live = terminal.wait_for("entropy") - terminal.started
    print(f"First paint, empty cache         {painted:.3f} s  ({painted / bare:.2f}×)")
    print(f"numba loaded by then             {any('numba' in path for path in loaded)}")
    print(f"Live autocomplete, empty cache   {live:.2f} s")
    _report("Typing while it compiles", keys)


def measure_keys(paths: Sequence[str], repeats: int) -> None:
    with Terminal([*APP, *paths]) as terminal:

        def run(name: str, setup: str, keys: Sequence[str], rows: range = RESULT_ROWS) -> None:
            terminal.send(setup)
            terminal.wait_for_quiet(1.5)
            _report(name, _time_keys(terminal, keys, rows))

        terminal.wait_for("entropy")
        run("Complete, typing", "", SENTENCE)
        run("N-grams, scrolling", F3, [DOWN] * 30 + [PAGE_DOWN] * 20)
        run("N-grams, filter's echo", "/", "of * people" + CLEAR + "in the *", TEXT_BOX_ROW)
        run("N-grams, filter's rows", CLEAR, "of * people" + CLEAR + "in the *")
        run("Corpus, scrolling", F1, [DOWN] * 30 + [PAGE_DOWN] * 20)
        terminal.send("/a")
        terminal.wait_for("in order")
        run("Corpus, searching", CLEAR, "the people of the" + CLEAR + "in the world")
        run("BPE, stepping", F2, [RIGHT] * 40)

        terminal.send(F5)
        terminal.wait_for("%")
        for name, pane, keys in (
            ("Complete, while training", F4 + CLEAR, SENTENCE[:30]),
            ("N-grams, while training", F3, [DOWN] * 20),
        ):
            terminal.send(pane)
            terminal.painted(RESULT_ROWS, 0.3, 1)
            _report(name, _time_keys(terminal, keys, RESULT_ROWS, only_while_busy=True))
        run("Vectors, typing", F5, "peace" + CLEAR + "king - man + woman" + CLEAR + "government")

        terminal.send(TRAIN_AGAIN)
        terminal.wait_for("%")
        print(f"Quitting while training          {terminal.quit():.2f} s")


def measure_models(paths: Sequence[str], repeats: int) -> None:
    """Complete and Score with each file in turn. A large screen decodes under every strategy."""
    for opened, size in product([[path] for path in paths] or [[]], [(ROWS, COLUMNS), (48, 160)]):
        print(f"{' '.join(opened) or 'The default model'}, at {size[1]}×{size[0]}")
        with Terminal([*APP, *opened], size) as terminal:
            terminal.wait_for("entropy")
            for name, setup, keys, rows in (
                ("Complete, typing", "", SENTENCE, RESULT_ROWS),
                ("Complete, choosing", "", [DOWN] * 20, RESULT_ROWS),
                ("Score, typing", F6, SENTENCE, range(7, size[0] - 1)),
                ("Score, token by token", DOWN, [RIGHT] * 20, range(7, size[0] - 1)),
            ):
                terminal.send(setup)
                terminal.wait_for_quiet(1.5)
                _report(f"  {name}", _time_keys(terminal, keys, rows))


def measure_idle(paths: Sequence[str], repeats: int) -> None:
    with Terminal([*APP, *paths]) as terminal:
        terminal.wait_for("entropy")
        terminal.wait_for_quiet(2)
        process, written, seconds = psutil.Process(terminal.process.pid), 0, 5
        before, end = sum(process.cpu_times()[:2]), time.perf_counter() + seconds
        while more := terminal.read(end - time.perf_counter()):
            written += len(more)
        used = sum(process.cpu_times()[:2]) - before
    print(f"Idle for {seconds} s                     {written} bytes, {used:.2f} s of CPU")


def _time_keys(
    terminal: Terminal, keys: Sequence[str], rows: range, only_while_busy: bool = False
) -> list[tuple[float, int]]:
    """The seconds and bytes of each key that repainted the rows."""
    results = []
    for key in keys:
        sent = terminal.send(key)
        painted, output = terminal.painted(rows, quiet=0.1, patience=2)
        if painted and (not only_while_busy or PROGRESS_ROW in rows_written(output)):
            results.append((painted - sent, len(output)))
    return results


def _report(name: str, results: list[tuple[float, int]]) -> None:
    if len(results) < 2:
        print(f"{name:32} too few keys to tell")
        return
    seconds, sizes = zip(*results, strict=True)
    p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    print(
        f"{name:32} median {statistics.median(seconds) * 1000:.0f} ms, p95 {p95 * 1000:.0f} ms, "
        f"{statistics.median(sizes):,.0f} bytes a key ({len(results)} keys)",
        flush=True,
    )


def main() -> None:
    parts = {
        "start": measure_start,
        "keys": measure_keys,
        "models": measure_models,
        "idle": measure_idle,
    }
    parser = argparse.ArgumentParser("python -m benchmarks.feel", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--open", action="append", default=[], help="a corpus or model to open")
    parser.add_argument("--repeats", type=int, default=5, help="launches to time (default: 5)")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    for part in options.parts or parts:
        parts[part](options.open, options.repeats)


if __name__ == "__main__":
    main()
