"""Each pane at both sizes, as text. After a change that is meant, write the files again with

    UPDATE_SNAPSHOTS=1 pytest tests/app/test_snapshots.py

Under each picture it is repeated with a sign for each cell's style. The scenes hold nothing that
was trained at random, and no figure that is close to a tie.
"""

import os
from pathlib import Path

import pytest
from rich.cells import cell_len

FOLDER = Path(__file__).with_name("snapshots")
LEGEND = "styles: # reversed, _ underlined, : dim, * bold, r g m c colours (capital if bold)"
VECTORS = """\
8 3
man 9 1 2
woman 8 7 1
king 7 0 9
queen 5 6 8
prince 4 1 7
girl 6 8 -1
boy 7 2 -2
castle -1 2 9
"""
SCENES = {
    "corpus": (["likes"], ["j"]),
    "bpe": (["low"], ["l", "l", "l"]),
    "ngrams": (["fruit"], ["slash", *"love", "enter", "s", "j"]),
    "complete": (["gustave"], [*"I "]),
    "vectors": (["fruit", "royal.vec"], [*"king - man + woman", "down", "s", "enter"]),
    "score": (["fruit"], ["escape", "s", "l"]),
}


def sign(style):
    if style.reverse or style.underline:
        return "#" if style.reverse else "_"
    if colour := {1: "r", 2: "g", 5: "m", 6: "c"}.get(style.color and style.color.number):
        return colour.upper() if style.bold else colour
    return ":" if style.dim else "*" if style.bold else "-"


def picture(user):
    def signs(segment):
        mark = sign(segment.style) if segment.style else "-"
        return "".join(c if c == " " and mark != "#" else mark * cell_len(c) for c in segment.text)

    strips = user.app.screen._compositor.render_strips()
    styles = ["".join(map(signs, strip)) for strip in strips]
    return "".join(f"{row.rstrip()}\n" for row in [*user.lines, "", LEGEND, "", *styles]).rstrip()


@pytest.mark.parametrize("size", [(80, 24), (160, 48)], ids=["80x24", "160x48"])
@pytest.mark.parametrize("pane", SCENES)
async def test_the_pane_looks_as_it_did(drive, monkeypatch, pane, size):
    monkeypatch.delenv("NO_COLOR", raising=False)
    Path("royal.vec").write_text(VECTORS)
    paths, keys = SCENES[pane]
    async with drive(*paths, pane=pane, size=size) as user:
        await user.press(*keys)
        await user.until(lambda: "drawing…" not in user.text)
        await user.settle()
        await user.until(lambda: "^C stop" not in user.text and "drawing…" not in user.text)
        shown = picture(user) + "\n"
    file = FOLDER / f"{pane}-{size[0]}x{size[1]}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        file.write_text(shown, encoding="utf-8", newline="\n")
    assert shown == file.read_text(encoding="utf-8")
