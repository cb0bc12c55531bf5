"""How the app feels in a real terminal: python -m benchmarks.feel [PART...]

A key's time runs from its being sent until its result is painted whole, or a busy state is.
"""

import argparse
import statistics
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import ssh
from benchmarks.actions import Timing, print_gaps, summary, time_scene
from benchmarks.inputs import INPUTS, TEXT, each_input
from benchmarks.process import run_command
from benchmarks.scenes import SCENES
from benchmarks.terminal import LARGE, SMALL, Response, Size, Terminal
from lexiscope.native.cache import user_cache
from lexiscope.native.warmup import warm_up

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

SENTENCE = "the state of the union is strong and the people of the world "
USUAL_KEYS = {
    "Complete, typing": ("f4 ctrl+u", SENTENCE[:32]),
    "Complete, choosing": ("f4", ["down"] * 20),
    "N-grams, scrolling": ("f3", ["down"] * 50),
    "N-grams, paging": ("f3", ["pagedown"] * 10),
    "Corpus, scrolling": ("f1 x", ["down"] * 50),
    "Corpus, searching": ("f1 slash a ctrl+u", "the people of the"),
    "BPE, stepping": ("f2", ["right"] * 20),
    "Score, typing": ("f6", SENTENCE[:32]),
    "Score, token by token": ("f6 down", ["right"] * 10),
    "Vectors, typing": ("f5 ctrl+u", "government"),
    "Vectors, choosing": ("f5 down", ["down"] * 20),
}
"""The keys that are pressed most, each after those that lead to them."""
_IDLE_SECONDS = 5


@dataclass
class Options:
    open: list[str]
    input: list[str]
    scene: list[str]
    size: list[Size]
    data: Path
    repeats: int
    short: bool


@contextmanager
def afresh() -> Iterator[Mapping[str, str]]:
    """Variables for an app that has its kernels, but no session and no model from another run."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "kernels").symlink_to(user_cache() / "kernels")
        yield {"LEXISCOPE_CACHE": folder, "LEXISCOPE_STATE": folder}


@contextmanager
def launched(paths: Sequence[str], size: Size = SMALL, **more: str) -> Iterator[Terminal]:
    with afresh() as variables, Terminal([*APP, *paths], size, **variables, **more) as terminal:
        terminal.wait_for("entropy")
        terminal.press(quiet=0.5)
        yield terminal


@contextmanager
def _with_an_empty_cache(app: list[str]) -> Iterator[Terminal]:
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as empty,
        Terminal(app, LEXISCOPE_CACHE=empty, LEXISCOPE_STATE=empty) as terminal,
    ):
        yield terminal


def measure_start(options: Options) -> None:
    def launch(command: list[str], until: str) -> tuple[float, float]:
        with afresh() as variables, Terminal(command, **variables) as terminal:
            painted = terminal.wait_for("Lexiscope") - terminal.started
            return painted, terminal.wait_for(until) - terminal.started

    def paint_cold() -> float:
        with _with_an_empty_cache(app) as terminal:
            return terminal.wait_for("Lexiscope") - terminal.started

    def one_of_each() -> tuple[float, ...]:
        cost = run_command("--help")
        assert cost
        return launch(BARE_APP, "")[0], cost.seconds, paint_cold(), *launch(app, "entropy")

    app = [*APP, *options.open]
    rounds = [one_of_each() for _ in range(options.repeats)]
    bare, helped, cold, painted, live = map(statistics.median, zip(*rounds, strict=True))
    print(f"First paint, bare Textual app    {bare:.3f} s")
    print(f"--help, as a whole process       {helped:.3f} s  ({helped / bare:.2f}×)")
    print(f"First paint, warm cache          {painted:.3f} s  ({painted / bare:.2f}×)")
    print(f"Live autocomplete, warm cache    {live:.2f} s")

    with _with_an_empty_cache(app) as terminal:
        terminal.wait_for("Lexiscope")
        loaded = [each.path for each in terminal.process.memory_maps()]
        terminal.wait_for("Compiling")
        keys = [terminal.press(key, to_the_end=False) for key in "the state"]
        live = terminal.wait_for("entropy") - terminal.started
    print(f"First paint, empty cache         {cold:.3f} s  ({cold / bare:.2f}×)")
    print(f"numba loaded by then             {any('numba' in path for path in loaded)}")
    print(f"Live autocomplete, empty cache   {live:.2f} s")
    print(summary("Typing while it compiles", keys))


def measure_actions(options: Options) -> None:
    scenes = [each for each in SCENES if each.name.startswith(tuple(options.scene or [""]))]
    names = options.input or (["sotu"] if options.short else list(INPUTS))
    for name, words in each_input(argparse.Namespace(inputs=names, data=options.data)):
        for size in options.size or [SMALL]:
            print(f"\n{name}, at {size[0]}×{size[1]}")
            timings: list[Timing] = []
            with launched([TEXT, *options.open], size) as terminal:
                for scene in scenes:
                    for timing in time_scene(
                        terminal, size, scene, words, 1 if options.short else 3
                    ):
                        print(timing)
                        timings.append(timing)
            print_gaps(timings)


def measure_keys(options: Options) -> None:
    """The usual keys: with nothing else going on, and then while vectors train."""
    for size in options.size or [SMALL]:
        print(f"At {size[0]}×{size[1]}")
        # With a cache, training again would take no time.
        with launched(options.open, size, LEXISCOPE_MODEL_CACHE_SIZE="0") as terminal:
            for name, keys in _usual_keys(terminal, options):
                print(summary(name, [terminal.press(key) for key in keys]))
            for name, (way_in, keys) in _chosen(options).items():
                presses = (_press_while_training(terminal, way_in, key) for key in keys)
                _go(terminal, way_in)
                print(summary(f"{name}, training", [each for each in presses if terminal.is_busy]))
            print(f"Quitting while training          {terminal.quit():.2f} s")


def _press_while_training(terminal: Terminal, way_in: str, key: str) -> Response:
    """If the last training is over, this starts another, and comes back to the pane."""
    if not terminal.is_busy:
        _go(terminal, f"f5 ctrl+t enter {way_in}")
    return terminal.press(key, to_the_end=False)


def _go(terminal: Terminal, keys: str) -> None:
    for key in keys.split():
        terminal.press(key, 0.15, to_the_end=False)


def measure_models(options: Options) -> None:
    """Complete and Score with each file in turn. A large screen decodes under every strategy."""
    files = [[path] for path in options.open] or [[]]
    for opened, size in product(files, options.size or [SMALL, LARGE]):
        print(f"{' '.join(opened) or 'The default model'}, at {size[0]}×{size[1]}")
        with launched(opened, size) as terminal:
            for name, keys in _usual_keys(terminal, options, ("Complete", "Score")):
                print(summary(f"  {name}", [terminal.press(key) for key in keys]))


def measure_idle(options: Options) -> None:
    with launched(options.open) as terminal:
        terminal.press(quiet=2)
        before = terminal.cpu_seconds
        written = terminal.watch(_IDLE_SECONDS)
        used = terminal.cpu_seconds - before
    print(f"Idle for {_IDLE_SECONDS} s                     {written} bytes, {used:.2f} s of CPU")


def measure_ssh(options: Options) -> None:
    """What the server sends for a key, with whatever follows it a moment later."""
    try:
        with ssh.serving() as link:
            for size in options.size or [SMALL, LARGE]:
                _measure_link(link, size, options)
    except ssh.SshError as error:
        print(f"Skipped the bytes over SSH: {error}")


def _measure_link(link: ssh.Link, size: Size, options: Options) -> None:
    def sent_for(key: str, quiet: float) -> int:
        before = link.sent
        terminal.press(key, quiet)
        return link.sent - before

    print(f"Bytes from sshd, at {size[0]}×{size[1]}")
    with (
        afresh() as variables,
        Terminal(link.command([*APP, *options.open], variables), size) as terminal,
    ):
        terminal.wait_for("entropy")
        for name, keys in _usual_keys(terminal, options):
            sizes = [sent_for(key, 0.2 if "typing" in name else 0.05) for key in keys]
            print(f"  {name:24} mean {statistics.mean(sizes):6,.0f}, most {max(sizes):6,}")
        switches = [sent_for(f"f{number}", 0.3) for number in (1, 2, 3, 4, 5, 6)]
        print(f"  {'Another pane':24} mean {statistics.mean(switches):6,.0f}")
        idle = []
        for number in range(1, 7):
            terminal.press(f"f{number}", 0.5)
            idle.append(sent_for("", 2))
        print(f"  {'Idle, 2 s in each pane':24} {sum(idle)}")


def _chosen(options: Options, panes: Sequence[str] = ("",)) -> dict[str, tuple[str, Sequence[str]]]:
    starts = tuple(options.scene or panes)
    return {name: keys for name, keys in USUAL_KEYS.items() if name.startswith(starts)}


def _usual_keys(
    terminal: Terminal, options: Options, panes: Sequence[str] = ("",)
) -> Iterator[tuple[str, Sequence[str]]]:
    for name, (way_in, keys) in _chosen(options, panes).items():
        for key in way_in.split():
            terminal.press(key, 0.3)
        yield name, keys


def main() -> None:
    parts = {
        "start": measure_start,
        "keys": measure_keys,
        "actions": measure_actions,
        "models": measure_models,
        "idle": measure_idle,
        "ssh": measure_ssh,
    }
    parser = argparse.ArgumentParser("python -m benchmarks.feel", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    add("--open", action="append", default=[], type=_lasting, help="a corpus or model to open")
    add("--input", action="append", choices=INPUTS, help="a text for `actions` (default: all)")
    add("--scene", action="append", help="only the scenes that begin so, such as BPE")
    add("--size", action="append", type=_size, help="columns and rows, such as 160x48")
    add("--data", type=Path, default=Path("../shared/data"), help="as for `python -m benchmarks`")
    add("--repeats", type=int, default=5, help="launches to time (default: 5)")
    add("--short", action="store_true", help="`actions` on the default corpus, one press each")
    given = vars(parser.parse_args())
    chosen = given.pop("parts") or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    sys.stdout.reconfigure(line_buffering=True)
    warm_up("lexiscope")
    for part in chosen:
        parts[part](Options(**given))


def _lasting(path: str) -> str:
    """`actions` works in another folder."""
    return str(Path(path).resolve()) if Path(path).exists() else path


def _size(text: str) -> Size:
    columns, rows = map(int, text.split("x"))
    return columns, rows


if __name__ == "__main__":
    main()
