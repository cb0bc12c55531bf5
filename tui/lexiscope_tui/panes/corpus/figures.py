"""A corpus's statistics, as lines, rows and plots."""

import math

from rich.text import Text

from lexiscope.corpus.statistics import CorpusStats, Cutoff, PowerLaw
from lexiscope_tui.literal import token_label
from lexiscope_tui.look import QUIET, SECOND, STRONG, brief, line
from lexiscope_tui.widgets.bars import Bar
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.widgets.plot import Plot, Series
from lexiscope_tui.widgets.table import Column, Row

_MIN_COUNTS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 50, 100, 1000)

CUTOFF_COLUMNS = [
    Column("min count", 9, align="right"),
    Column("types", 7, align="right"),
    Column("<unk> rate", 10, grow=1),
]


def sizes(stats: CorpusStats) -> list[Text]:
    """The most telling first, since a narrow screen drops the last."""
    summary, corpus = stats.summary(), stats.tokenized.corpus
    unit = corpus.unit or corpus.default_unit

    def size(name: str, noun: str) -> Text:
        plural = "" if summary[name] == 1 else "s"
        return line((f"{summary[name]:,}", STRONG), (f" {noun}{plural}", QUIET))

    return [
        size("tokens", "token"),
        size("types", "type"),
        size("sequences", unit),
        size("documents", "document"),
        line((f"{brief(summary['bytes'])}B", STRONG)),
        line((f"{summary['seen_once']:,}", STRONG), (" types seen only once", QUIET)),
    ]


def type_columns(stats: CorpusStats) -> list[Column]:
    return [
        Column("rank", max(len(str(len(stats.ranked_ids))), 4), align="right"),
        Column("token", 8, grow=1),
        Column("count", max(len(f"{stats.tokenized.counts.max():,}"), 5), align="right"),
    ]


def type_rows(stats: CorpusStats, start: int, stop: int) -> list[Row]:
    return [
        (line((str(rank), QUIET)), token_label(token), f"{count:,}")
        for rank, (token, count) in enumerate(stats.commonest(start, stop), start + 1)
    ]


def cutoffs_of(stats: CorpusStats) -> list[Cutoff]:
    return [cutoff for cutoff in map(stats.cutoff, _MIN_COUNTS) if cutoff.types]


def cutoff_rows(stats: CorpusStats) -> list[Row]:
    cutoffs = cutoffs_of(stats)
    scale = max((cutoff.unknown_rate for cutoff in cutoffs), default=0) or 1
    return [
        (str(least), f"{types:,}", Bar(rate / scale, f"{rate:5.1%}"))
        for least, types, rate in cutoffs
    ]


def plot_laws(stats: CorpusStats, zipf: Panel, heaps: Panel) -> None:
    _plot(zipf, "Zipf", stats.zipf, "rank", "count")
    _plot(heaps, "Growth", stats.heaps, "tokens", "types")


def _plot(panel: Panel, title: str, law: PowerLaw, x: str, y: str) -> None:
    if math.isnan(law.exponent):
        panel.set_title(title)
        panel.say("There is too little text to plot.")
        return
    power = f"{law.exponent:.2f}".replace("-", "−")
    panel.set_title(title, f"{y} ≈ {brief(law.scale)} × {x}^{power}")
    fitted = Series(law.x, law.fitted, "fit", SECOND, dotted=True)
    panel.show(Plot([fitted, Series(law.x, law.y, "corpus")], x, y, log_x=True, log_y=True))
