"""What can stand beside the neighbours. Each view is worked out in a job, from a `Scene`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len
from rich.text import Text

import lexiscope as lx
from lexiscope.errors import SettingError
from lexiscope.progress import Progress
from lexiscope_tui.export import Export
from lexiscope_tui.literal import token_label
from lexiscope_tui.look import ACCENT, GOOD, KEY, PLAIN, QUIET, counted, line, probability
from lexiscope_tui.open_text import OpenText
from lexiscope_tui.panes.vectors.answer import Answer
from lexiscope_tui.panes.vectors.neighbours import cosine_label
from lexiscope_tui.panes.vectors.shelf import Shelved
from lexiscope_tui.panes.vectors.word_map import draw_map
from lexiscope_tui.widgets.bars import Bar
from lexiscope_tui.widgets.fitting import fit
from lexiscope_tui.widgets.panel import Drawing
from lexiscope_tui.workspace import InUse

if TYPE_CHECKING:
    from lexiscope.vectors.exploring import Weighted

_ROWS = 60
_COMPARED = 10
_ON_AXIS = 12
_WORD_WIDTH = 14


class Axis(NamedTuple):
    low: str
    high: str
    words: Sequence[str]


@dataclass(frozen=True)
class Scene:
    vectors: lx.Vectors
    answer: Answer
    text: OpenText
    cursor: Callable[[], int]
    axis: Axis | None
    other: Shelved | None

    @property
    def word(self) -> str:
        return next(word for _, word in self.answer.terms)


@dataclass(frozen=True)
class Shown:
    title: str
    note: str
    drawing: Drawing
    export: Export
    command: Callable[..., list[str]]
    """Given the file of each model, the command that prints the same."""
    reads_vectors: bool = True
    other_models: Sequence[InUse] = ()


def _map(scene: Scene, progress: Progress) -> Shown:
    from lexiscope.vectors.exploring import arrows

    query, asked = scene.answer.query, len(scene.answer.terms)
    points, links = scene.vectors.map(query), arrows(scene.vectors, query)
    return Shown(
        "Map",
        "the two widest directions",
        lambda width, height: draw_map(points, asked, links, asked + scene.cursor(), width, height),
        Export("map", ["word", "x", "y"], points),
        lambda file: ["map", "--", file, query],
    )


def _axis(scene: Scene, progress: Progress) -> Shown:
    assert scene.axis
    low, high, words = scene.axis
    near = [scene.vectors.lexicon.query_for(word) for word in scene.answer.words[: _ON_AXIS - 1]]
    words = words or [scene.word, *near]
    places = scene.vectors.axis(low, high, words)
    reach = max(abs(place.value) for place in places) or 1

    def draw(width: int, height: int) -> list[Text]:
        half = max((width - _WORD_WIDTH - 8) // 2, 1)
        rows = []
        for word, value in places:
            track = ["─"] * half + ["┼"] + ["─"] * half
            at = half + round(value / reach * half)
            dot = ("".join(track[:at]), QUIET), ("●", ACCENT), ("".join(track[at + 1 :]), QUIET)
            rows.append(line(_word(word), cosine_label(value).rjust(6), " ", *dot))
        return rows

    return Shown(
        f"{low} ← → {high}",
        "",
        draw,
        Export("axis", ["word", "position"], places),
        lambda file: ["axis", "--", file, low, high, *words],
    )


def _contexts(scene: Scene, progress: Progress) -> Shown:
    likeliest = scene.vectors.contexts(scene.word, _ROWS)
    return Shown(
        f"P(context | {scene.word})",
        "softmax",
        _bars(likeliest, probability),
        Export("contexts", ["word", "prob"], likeliest),
        lambda file: ["contexts", "--limit", str(_ROWS), "--", file, scene.word],
    )


def _subwords(scene: Scene, progress: Progress) -> Shown:
    shares = scene.vectors.subwords(scene.word)
    return Shown(
        f"{counted(len(shares), 'part')} of {scene.word}",
        "by share",
        _bars(sorted(shares, key=lambda part: -part.value), lambda share: f"{share:.0%}"),
        Export("subwords", ["subword", "share"], shares),
        lambda file: ["subwords", "--", file, scene.word],
    )


def _lines(scene: Scene, progress: Progress) -> Shown:
    text, found = scene.text, scene.text.index(progress).search(scene.word)

    def draw(width: int, height: int) -> list[Text]:
        before = max((width - cell_len(scene.word)) // 2, 1)
        return [
            line(fit(left, before, "right"), (match, KEY), right)
            for left, match, right in found.rows(0, min(height, len(found)), width)
        ]

    return Shown(
        f"In {text.name}",
        counted(len(found), "time"),
        draw,
        Export("lines", ["left", "match", "right"], found, len(found)),
        lambda: ["search", *text.arguments, *text.tokenizer_arguments, "--", scene.word],
        reads_vectors=False,
    )


def _versus(scene: Scene, progress: Progress) -> Shown:
    if scene.other is None:
        raise SettingError("Choose a second model with v.")
    other, query = scene.other, scene.answer.query
    near = other.vectors.similar(query, _COMPARED)
    shared = scene.vectors.overlap(other.vectors, query, _COMPARED)

    def draw(width: int, height: int) -> list[Text]:
        rows = [line(("  word".ljust(_WORD_WIDTH + 3) + "similarity", QUIET))]
        for word, cosine, _ in near:
            bar = Bar(cosine, cosine_label(cosine).rjust(5))
            mark = ("= ", GOOD) if word in shared else ("  ", PLAIN)
            rows.append(line(mark, _word(word), bar.draw(width - _WORD_WIDTH - 2)))
        return [*rows, line(), line(("= ", GOOD), f"in both top tens: {len(shared)}")]

    return Shown(
        other.name,
        "",
        draw,
        Export(
            "overlap", ["word", "similarity", "shared"], [(w, c, w in shared) for w, c, _ in near]
        ),
        lambda file, second: ["overlap", "--", file, second, query],
        other_models=[other.used],
    )


def _word(word: str) -> Text:
    return fit(token_label(word), _WORD_WIDTH)


def _bars(items: Sequence[Weighted], label: Callable[[float], str]) -> Drawing:
    most = max((item.value for item in items), default=0) or 1
    return lambda width, height: [
        line(_word(word), Bar(value / most, label(value).rjust(6)).draw(width - _WORD_WIDTH))
        for word, value in items[:height]
    ]


class View(NamedTuple):
    about: str
    work: Callable[[Scene, Progress], Shown]


VIEWS = {
    "Map": View("the neighbours on a plane, with an analogy's arrows", _map),
    "Axis": View("words between two poles", _axis),
    "Contexts": View("the softmax, P(context | centre)", _contexts),
    "Subwords": View("the parts of a fastText vector", _subwords),
    "Lines": View("the word in the corpus", _lines),
    "Versus": View("a second model's neighbours, and the overlap", _versus),
}
