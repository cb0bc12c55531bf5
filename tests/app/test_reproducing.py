"""In every view, `Y` gives commands that a shell turns into the numbers that `e` exports."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from textual.binding import Binding

import lexiscope as lx
from lexiscope_tui.guidance import actions
from lexiscope_tui.keys import declared, meaning
from lexiscope_tui.panes import PANES

FILE = "-it's $(a) `b` !.txt"
LINES = [*lx.Corpus.read("likes").sequences(), 'we like $HOME\'s "pears"; -o']
# The keys that reach a view, and the exported column that the commands must give.
VIEWS = {
    "corpus-types": ("corpus", [], "count"),
    "corpus-growth": ("corpus", ["l", "l"], "types"),
    "corpus-unknown": ("corpus", ["h"], "unknown_rate"),
    "corpus-search": ("corpus", ["slash", *"like", "enter"], "match"),
    "bpe-pairs": ("bpe", ["l", "l"], "count"),
    "bpe-compared": ("bpe", ["c", *"low.lxs", "enter"], "tokens"),
    "ngrams-table": ("ngrams", ["s", "slash", *"we", "enter"], "prob"),
    "ngrams-map": ("ngrams", ["m"], "prob"),
    "complete": ("complete", [*"-o $HOME's \"we l", "escape"], "model"),
    "score-sentences": ("score", [*"we like $(pears) 'n", "down"], "bits_per_byte"),
    "score-file": ("score", ["ctrl+g", *"-it", "enter"], "bits_per_byte"),
    "score-models": ("score", ["tab"], "perplexity"),
    "vectors-neighbours": ("vectors", [*"like", "down"], "similarity"),
    "vectors-map": ("vectors", [*"like", "down", "s", "enter"], "x"),
    "vectors-axis": ("vectors", ["down", "a", *"i", "down", *"we", "enter"], "position"),
    "vectors-subwords": ("vectors", ["down", "t", "l", "l", "enter", *"sjjj", "enter"], "share"),
    "vectors-contexts": ("vectors", ["down", "s", "j", "j", "enter"], "prob"),
    "vectors-versus": ("vectors", [*"like", "down", "v", "enter", *"the", "enter"], "similarity"),
    "vectors-scores": ("vectors", ["down", "E", *"pairs", "enter"], "score"),
}
# Where the commands give one row of the table: the last, the next merge, or the chosen one.
ROWS = {
    "corpus-growth": slice(-1, None),
    "bpe-pairs": slice(2, 3),
    "ngrams-map": slice(1),
    "score-models": slice(1),
}


def run_in_a_shell(line):
    script = f'lexiscope() {{ "$PYTHON" -m lexiscope_tui "$@"; }}; {line}'
    variables = {**os.environ, "PYTHON": sys.executable}
    run = subprocess.run(["bash", "-c", script], capture_output=True, text=True, env=variables)
    assert run.returncode == 0, run.stderr
    return run.stdout


@pytest.mark.parametrize("view", VIEWS)
async def test_the_commands_give_what_the_view_exports(drive, view):
    pane, keys, column = VIEWS[view]
    Path(FILE).write_text("\n".join(LINES))
    lx.BPE.train(lx.Corpus.read("low"), merges=5).save("low.lxs")
    lx.Vectors.of(["like", "we", "i"], [[1, 0], [2, 1], [1, 3]]).save("theirs.lxs")
    Path("pairs").write_text("we like 9\ni like 2\nwe i 1\nlike love 5\n")
    precious = [Path(name) for name in ("bpe.lxs", "mixed.lxs", "parts", "5gram-mle.lxs")]
    for path in precious:
        path.write_text("precious")
    async with drive(FILE, pane=pane) as user:
        await user.press(*keys)
        if pane == "vectors":  # threads make training differ from run to run
            await user.press("ctrl+s", "enter")
        await user.press("Y", "e", *"view.csv", "enter")
        line = user.app.clipboard
    with Path("view.csv").open(encoding="utf-8-sig", newline="") as file:
        values = [row[column] for row in csv.DictReader(file)]
    output = run_in_a_shell(line)
    assert all(path.read_text() == "precious" for path in precious)
    if column == "match":
        assert output.count("\tlike\t") == len(values)
        return
    printed = [float(each) for each in re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", output)]
    assert values
    for value in values[ROWS.get(view, slice(5))]:
        assert any(each == pytest.approx(float(value), rel=1e-4) for each in printed), output


@pytest.mark.parametrize(
    ("keys", "columns"),
    [
        (["v", "enter"], ["word", "similarity", "shared"]),
        ([*"sjjjj", "enter"], ["left", "match", "right"]),
        (["E", *"pairs analogies.txt", "enter"], ["set", "metric", "score", "coverage", "total"]),
    ],
    ids=["versus", "lines", "scores"],
)
async def test_the_commands_give_every_row_of_a_view_of_vectors(drive, keys, columns):
    Path("text.txt").write_text("".join(f"we like {number} pears\n" for number in range(70)))
    words = ["like", "we", "i", "you", "love"]
    lx.Vectors.of(words, [[1, 0], [2, 1], [1, 3], [-1, 2], [3, -1]]).save("ours.vec")
    lx.Vectors.of([*words[:4], "owl"], [[1, 1], [0, 1], [4, 1], [1, -2], [2, 3]]).save("theirs.bin")
    Path("pairs").write_text("we like 9\ni like 2\nwe i 1\nlike love 5\n")
    Path("analogies.txt").write_text(": some\nwe like i you\n: more\ni you we like\n")
    async with drive("text.txt", "ours.vec", "theirs.bin") as user:
        await user.press(*"like", "down", *keys, "Y", "e", *"view.csv", "enter")
        line = user.app.clipboard
    with Path("view.csv").open(encoding="utf-8-sig", newline="") as file:
        exported = list(csv.DictReader(file))
    table = csv.DictReader(run_in_a_shell(line).splitlines(), delimiter="\t")
    # `overlap` prints the first model's neighbours too, and each `evaluate` its own header.
    printed = [row for row in table if row.get("model") != "ours.vec" and row.get("set") != "set"]
    assert len(exported) > 3
    assert [[r[c] for c in columns] for r in printed] == [[r[c] for c in columns] for r in exported]


async def test_the_commands_of_two_models_give_each_ones_beam(drive):
    Path(FILE).write_text("\n".join(LINES))
    async with drive(FILE) as user:
        await user.type("we like $HOME's ")
        await user.press("ctrl+l", "enter", "escape", *"NNNNlll")
        sides = list(user.app.pane.query("Samples"))
        await user.until(lambda: all(each.chosen_text for each in sides))
        beams = [each.chosen_text.strip() for each in sides]
        await user.press("Y")
        line = user.app.clipboard
    assert len(set(beams)) == 2
    assert [each.strip() for each in run_in_a_shell(line).splitlines()] == beams


@pytest.mark.parametrize("pane", PANES)
async def test_every_action_has_a_key_and_is_in_the_palette_and_the_help(drive, pane):
    async with drive("likes", pane=pane, size=(160, 90)) as user:
        await user.press("escape")
        app = user.app
        ours = [n for n in (app, app.pane, *app.pane.query("*")) if declared(n)]
        for node in ours:
            bound = {
                binding.action.partition("(")[0]
                for kind in type(node).__mro__
                for binding in vars(kind).get("BINDINGS", [])
                if isinstance(binding, Binding)
            }
            written = {
                name.removeprefix("action_")
                for kind in type(node).__mro__
                if kind.__module__.startswith("lexiscope")
                for name in vars(kind)
                if name.startswith("action_")
            }
            assert written - bound <= {"start_afresh"}
        offered = {meaning(binding) for binding, _ in actions(app.pane)}
        live = [each for each in app.screen.active_bindings.values() if each.node in ours]
        assert {meaning(each.binding) for each in live if meaning(each.binding)} & {
            meaning(binding) for node in ours for binding in declared(node)
        } <= offered
        await user.press("question_mark")
        assert all(meaning(binding) in user.text for node in ours for binding in declared(node))


async def test_the_palette_reaches_out_of_a_text_box(drive):
    async with drive("low", pane="bpe") as user:
        await user.press("i", "ctrl+p", *"next merge", "enter")
        assert "step 1 of 9" in user.text


@pytest.mark.parametrize("timer", ["set_timer", "set_interval"])
async def test_a_fault_in_a_timer_is_reported(drive, faults, timer):
    async with drive("fruit") as user:
        started = getattr(user.app.pane, timer)(0.01, lambda: 1 / 0)
        await user.until(lambda: "ZeroDivisionError" in user.text)
        started.stop()
        await user.press(*"I ")
        assert user.row("▸ like")
    faults.clear()
