"""Draw docs/screenshots/ again from the running app: python scripts/screenshots.py"""

import asyncio
import io
import os
import re
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from textual.pilot import Pilot

import lexiscope as lx
from lexiscope_tui.app import LexiscopeApp

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "screenshots"
SIZE = (80, 24)
VECTORS = "vectors.lxs"
SCENES = {
    "complete": ([], "complete", [*"the state of the union is "]),
    "ngrams": (["fruit"], "ngrams", ["slash", *"love", "enter", "s", *"jjjj"]),
    "corpus": ([], "complete", ["f1", "l"]),
    "bpe": (["low"], "bpe", [*"lll"]),
    "vectors": ([VECTORS], "vectors", [*"france", "down", "s", "enter"]),
    "score": ([], "score", ["down", "down", "down", "down"]),
    "models": ([], "score", ["tab", "down"]),
    "versus": (["likes"], "complete", [*"I love "]),
}

_COLOURS = [
    (40, 44, 52),
    (224, 108, 117),
    (152, 195, 121),
    (229, 192, 123),
    (97, 175, 239),
    (198, 120, 221),
    (86, 182, 194),
    (200, 204, 212),
]
TERMINAL = TerminalTheme((24, 26, 31), (215, 218, 224), _COLOURS, [(92, 99, 112), *_COLOURS[1:]])


async def settle(pilot: Pilot[None], app: LexiscopeApp) -> None:
    await pilot.pause(0.3)
    while not (app.jobs.idle and app.pane.is_ready):
        await pilot.pause(0.3)


async def draw(paths: list[str], pane: str, keys: list[str]) -> str:
    app = LexiscopeApp(paths, pane=pane)
    async with app.run_test(size=SIZE) as pilot:
        for key in keys:
            await settle(pilot, app)
            await pilot.press(key)
        await settle(pilot, app)
        # Textual's own export knows no colours for a theme that leaves them to the terminal.
        console = Console(file=io.StringIO(), width=SIZE[0], record=True, color_system="truecolor")
        console.print(app.screen._compositor.render_update(full=True))
    picture = console.export_svg(title="lexiscope", theme=TERMINAL, unique_id="lexiscope")
    without_web_fonts = re.sub(r"(?s)@font-face \{.*?\}\s*", "", picture)
    spaced = without_web_fonts.replace("<svg ", '<svg xml:space="preserve" ')
    return spaced.replace("Fira Code,", "DejaVu Sans Mono, Menlo, Consolas,")


if __name__ == "__main__":
    os.environ["LEXISCOPE_MODEL_CACHE_SIZE"] = "0"
    with TemporaryDirectory() as scratch, chdir(scratch):
        # On more threads than one, training never gives the same vectors twice.
        lx.Vectors.train(lx.Corpus.read("sotu"), seed=1, threads=1).save(VECTORS)
        for name, scene in SCENES.items():
            (FOLDER / f"{name}.svg").write_text(asyncio.run(draw(*scene)), encoding="utf-8")
