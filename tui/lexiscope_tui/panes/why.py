"""An explanation of one probability, in as much detail as there is room for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.widget import Widget

from lexiscope_tui.dialogs.dialog import Dialog
from lexiscope_tui.literal import token_label
from lexiscope_tui.look import ACCENT, QUIET, STRONG, brief, line, probability
from lexiscope_tui.panes.figures import exact
from lexiscope_tui.widgets.bars import bar
from lexiscope_tui.widgets.fitting import fit, flow, wrap
from lexiscope_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from lexiscope.language.explanation import Explanation, Step

_CLAUSES = re.compile(r"(?<=[,;])  ")
_NAME_WIDTH, _SHARE_WIDTH, _BAR_WIDTH = 9, 6, 8


def spelled(tokens: Iterable[str]) -> str:
    return " ".join(map(token_label, tokens))


class Why(Panel):
    DEFAULT_CSS = "Why { padding: 0 0 0 2; }"
    explanation: Explanation | None = None

    def explain(self, explanation: Explanation | None) -> None:
        self.explanation = explanation
        self.set_title(_statement(explanation) if explanation else "Why")
        self.redraw()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        """In a dialog, it is as tall as the fullest version that fits the screen."""
        return len(self.draw(width, viewport.height - 2))

    def draw(self, width: int, height: int) -> list[Text]:
        if not self.explanation:
            return []
        versions = list(_versions(self.explanation, width))
        return next((lines for lines in versions if len(lines) <= height), versions[-1])


class WhyInFull(Dialog[None]):
    DEFAULT_CSS = (
        "WhyInFull > #box { width: 100; padding: 0 1 0 0; } WhyInFull Why { height: auto; }"
    )
    BINDINGS: ClassVar[list[BindingType]] = [Binding("w,ctrl+y,enter,q", "dismiss", show=False)]

    def __init__(self, explanation: Explanation) -> None:
        super().__init__(_statement(explanation), "Esc close")
        self._explanation = explanation

    def contents(self) -> Iterable[Widget]:
        why = Why()
        why.explanation = self._explanation
        yield why


def _statement(explanation: Explanation) -> str:
    context = explanation.context
    context = context[max(context.count("<s>") - 1, 0) :]  # a network pads a short one
    given = f" | {spelled(context)}" if context else ""
    return f"P({token_label(explanation.token)}{given}) = {exact(explanation.prob)}"


def _versions(explanation: Explanation, width: int) -> Iterator[list[Text]]:
    """From the fullest to the briefest."""
    steps, total = explanation.steps, explanation.prob
    rule = flow(
        (line((part, ACCENT)) for part in _CLAUSES.split(explanation.rule)), line("  "), width
    )
    members = f"V = {explanation.vocabulary_size}:  {spelled(explanation.members)}"
    listed = wrap(line((members, QUIET)), width) if explanation.members else []
    named = max([_NAME_WIDTH, *(len(step.name) + 2 for step in steps)])
    roomy = [_roomy(step, total, named, width) for step in steps]
    yield [*rule, *(each for lines in [*roomy, listed] if lines for each in [line(), *lines])]
    yield [*rule, *(each for lines in roomy for each in lines), *listed]
    working = [
        each for step in steps for each in _working(step, step.formula.split("; "), named, width)
    ]
    yield [*rule, *working, *listed]
    yield [*rule, *working]
    yield working
    yield [each for step in steps for each in _working(step, _essentials(step), named, width)]
    if len(steps) == 1 and "fit" in (facts := steps[0].facts):
        logit = f"exp(fit {facts['fit']:.2f} + bias {facts['bias']:.2f}"
        yield flow([line(logit), line(f"− ln Σ {facts['log_sum']:.2f})")], line(" "), width)
    cells = [_brief(step) for step in steps]
    for across in range(len(cells), 1, -1):
        if (grid := _grid(cells, across))[0].cell_len <= width:
            yield grid
            break
    shares = [line((f"{step.name} ", QUIET), probability(step.share)) for step in steps]
    yield flow(shares, line((" + ", QUIET)), width)


def _roomy(step: Step, total: float, named: int, width: int) -> list[Text]:
    share = line((bar(step.share / total if total else 0, _BAR_WIDTH), ACCENT))
    heading = line(
        (step.name.ljust(named), STRONG),
        (probability(step.share).ljust(_SHARE_WIDTH), STRONG),
        share,
    )
    after = line((f"  after “{spelled(step.context)}”", QUIET))
    if step.context and heading.cell_len + after.cell_len <= width:
        heading.append_text(after)
    working = _clauses(step.formula.split("; "), width - _NAME_WIDTH)
    return [heading, *(line(" " * _NAME_WIDTH, each) for each in working)]


def _working(step: Step, clauses: list[str], named: int, width: int) -> list[Text]:
    start = line((step.name.ljust(named - 1), QUIET), probability(step.share).ljust(_SHARE_WIDTH))
    first, *rest = _clauses(clauses, width - len(start))
    return [line(start, first), *(line(" " * len(start), each) for each in rest)]


def _essentials(step: Step) -> list[str]:
    """What a step passes on shows again in the weight of the next."""
    return [clause for clause in step.formula.split("; ") if not clause.startswith("passes on")]


def _grid(cells: list[Text], across: int) -> list[Text]:
    widths = [max(cell.cell_len for cell in cells[column::across]) for column in range(across)]
    rows = (cells[start : start + across] for start in range(0, len(cells), across))
    return [Text("  ").join(map(fit, row, widths)) for row in rows]


def _clauses(clauses: list[str], width: int) -> list[Text]:
    parts = [line(clauses[0]), *(line((clause, QUIET)) for clause in clauses[1:])]
    return flow(parts, line(("; ", QUIET)), width)


def _brief(step: Step) -> Text:
    count, total = step.facts.get("count"), step.facts.get("total")
    seen = f" {brief(count)} of {brief(total)}" if count is not None and total else ""
    share = f"{probability(step.share)} ".rjust(_SHARE_WIDTH)  # nearer its own name than the last
    return line(share, (f"{step.name}{seen}", QUIET))
