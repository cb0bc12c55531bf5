"""One step of a replay: its merge, the words that it changed, and the pairs that stand next."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from lexiscope_tui.literal import token_label
from lexiscope_tui.look import KEY, PLAIN, QUIET, STRONG, counted, line, spread
from lexiscope_tui.widgets.bars import Bar, slider
from lexiscope_tui.widgets.fitting import fit
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.widgets.table import Column, Row, Table

if TYPE_CHECKING:
    from lexiscope.native.arrays import I64
    from lexiscope.tokenize.bpe.history import History

_MOST_PAIRS = 40


def pair_text(left: str, right: str) -> Text:
    return line(token_label(left), (" + ", QUIET), token_label(right))


def token_texts(history: History, step: int, ids: Sequence[int]) -> list[Text]:
    """Tokens, with the one that this step made in brackets."""
    new = history.bpe.merges(step - 1, step)[0].id if step else None
    labels = map(token_label, history.bpe.vocabulary.texts(ids))
    return [
        line((f"[{label}]", KEY) if number == new else label)
        for number, label in zip(ids, labels, strict=True)
    ]


class StepLine(Panel):
    DEFAULT_CSS = "StepLine { height: 3; }"

    def present(self, history: History, step: int, playing: int) -> None:
        total = f"{history.steps:,}"
        motion = {1: "▶", -1: "◀", 0: " "}[playing]
        place = line("step ", (f"{step:>{len(total)},}", STRONG), f" of {total} ", (motion, KEY))
        unknown = history.bpe.unknown_id is not None
        size = line(
            ("vocabulary ", QUIET),
            f"{history.sizes[step] - unknown:<{len(f'{history.sizes[-1]:,}')},}",
            (" + <UNK>" * unknown, QUIET),
        )
        ratio = line(f"{history.bytes_per_token[step]:.2f}", (" bytes a token", QUIET))

        merge = _merge(history, step)

        def draw(width: int, height: int) -> list[Text]:
            track = slider(step / max(history.steps, 1), width - place.cell_len - size.cell_len - 3)
            return [
                line(place, " ", track, "  ", size),
                spread(merge, ratio, width),
            ]

        self.show(draw)


def _merge(history: History, step: int) -> Text:
    if not step:
        spelled = "characters, then </w>" if history.bpe.level == "char" else "bytes"
        return line((f"No merges yet: each word is a row of {spelled}.", QUIET))
    (merge,) = history.bpe.merges(step - 1, step)
    times = counted(history.occurrences(step), "time")
    token, others = token_label(merge.token), history.tied_with(step)
    tie = f", tied with {others:,} more" * bool(others)
    return line(
        pair_text(merge.left, merge.right),
        (" → ", QUIET),
        (token, KEY),
        f"   {times}",
        (tie, QUIET),
    )


class Words(Table):
    def __init__(self) -> None:
        super().__init__(title="Words", empty="This merge changes nothing in this corpus.")
        self.gap = 1
        self._history: History | None = None
        self._which: I64 | None = None

    def present(self, history: History, step: int, only_changed: bool) -> None:
        changed = only_changed and step > 0
        which = history.changed(step) if changed else history.all_words
        self._history, self._which = history, which

        def fetch(start: int, stop: int) -> list[Row]:
            return [
                (Text(" ").join(token_texts(history, step, ids[:200])), f"{count:,}")
                for ids, count in history.words(step, which[start:stop])
            ]

        digits = len(f"{history.highest_count(which):,}")
        self.columns = [Column(width=8, grow=1), Column(width=digits, align="right")]
        self.set_title("Words", f"{len(which):,}{' changed' * changed}")
        self.set_source(len(which), fetch, 0 if changed else None)

    @property
    def word(self) -> str | None:
        if self._history is None or self._which is None or not self.count:
            return None
        return self._history.word(int(self._which[self.cursor]))


class NextPairs(Panel):
    """The pairs that stand after a step. A mark shows the one that the next merge takes."""

    def __init__(self) -> None:
        super().__init__("Next pairs")

    def present(self, history: History, step: int) -> None:
        def draw(width: int, height: int) -> list[Text]:
            pairs = history.next_pairs(step, min(max(height - 1, 1), _MOST_PAIRS))
            if not pairs:
                return [line(("  No pair is left.", QUIET))]
            texts = [pair_text(pair.left, pair.right) for pair in pairs]
            most = max(pairs[0].count, 1)
            digits = len(f"{most:,}")
            room = min(max(max(text.cell_len for text in texts), width // 3), width - digits - 3)
            rows = [
                line(
                    ("▸ " if pair.chosen else "  ", KEY),
                    fit(line(text) if not pair.chosen else _strong(text), room),
                    " ",
                    Bar(pair.count / most, f"{pair.count:>{digits},}").draw(width - room - 3),
                )
                for pair, text in zip(pairs, texts, strict=True)
            ]
            ties = history.ties(step)
            if step < history.steps and not pairs[0].chosen:
                rows.append(line(("  ▸ won on other text", QUIET)))
            elif step < history.steps and ties > 1:
                rows.append(line((f"  {ties:,} tie: ", PLAIN), (history.tie_rule, QUIET)))
            return rows

        self.show(draw)


def _strong(text: Text) -> Text:
    text = text.copy()
    text.stylize(STRONG)
    return text


class Merges(Table):
    """Row k is step k, so the cursor is the step."""

    def __init__(self) -> None:
        super().__init__(title="Merges", id="merges")
        self.gap, self.marked_column = 1, 1

    def present(self, history: History, step: int) -> None:
        def fetch(start: int, stop: int) -> list[Row]:
            rows: list[Row] = [(line(("0", QUIET)), line(("start", QUIET)))] * (start == 0)
            for merge in history.bpe.merges(max(start - 1, 0), stop - 1):
                number = line((str(merge.step), QUIET))
                rows.append((number, pair_text(merge.left, merge.right), token_label(merge.token)))
            return rows

        number = Column(width=len(str(history.steps)), align="right")
        self.columns = [number, Column(width=13, grow=3), Column(width=11, grow=2)]
        self.set_source(history.steps + 1, fetch, step)


class Sentence(Panel):
    """The user's own text as it stands at a step, with each token's id beneath it."""

    DEFAULT_CSS = "Sentence { height: 2; }"

    def present(self, history: History, step: int, text: str) -> None:
        ids = history.encode(step, text)
        total = line((counted(len(ids), "token") if ids else "", QUIET))

        def draw(width: int, height: int) -> list[Text]:
            shown = ids[: width * height]
            rows, room = [(line(), line())], width - total.cell_len - 3
            for number, token in zip(shown, token_texts(history, step, shown), strict=True):
                cells = min(max(token.cell_len, len(str(number))), room)
                if rows[-1][0].cell_len + cells >= room and rows[-1][0]:
                    if 2 * len(rows) + 2 > height:
                        rows[-1][0].append("…")
                        break
                    rows.append((line(), line()))
                rows[-1][0].append_text(line(fit(token, cells), ("│", QUIET)))
                rows[-1][1].append_text(line((f"{number:<{cells}} ", QUIET)))
            first, second, *rest = (each for row in rows for each in row)
            label = line(("ids" * bool(ids), QUIET))
            return [spread(first, total, width), spread(second, label, width), *rest]

        self.show(draw)
