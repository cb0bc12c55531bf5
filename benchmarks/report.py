"""Results as Markdown tables."""

from statistics import fmean, median

from benchmarks.job import OURS, Figures, Trial

Results = dict[str, list[tuple[Trial, Figures]]]


def table(results: Results) -> str:
    """Times are medians, memory is the highest peak, and other figures are means."""
    seconds = {name: median(trial.seconds for trial, _ in runs) for name, runs in results.items()}
    fastest_peer = min((time for name, time in seconds.items() if name != OURS), default=None)
    columns = list({key: 0 for runs in results.values() for key in runs[0][1]})
    rows = [["", "seconds", "× fastest peer", "peak MB", *columns]]
    for name, runs in results.items():
        ratio = f"{fastest_peer / seconds[name]:.2f}" if fastest_peer else ""
        peak = max(trial.peak_bytes for trial, _ in runs) / 1e6
        means = {key: fmean(figures[key] for _, figures in runs) for key in runs[0][1]}
        figures = [_number(means[key]) if key in means else "" for key in columns]
        rows.append([name, f"{seconds[name]:.3f}", ratio, f"{peak:,.0f}", *figures])
    return markdown(rows)


def markdown(rows: list[list[str]]) -> str:
    """A table whose first row is its header."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows = [rows[0], ["-" * width for width in widths], *rows[1:]]
    cells = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _number(value: float) -> str:
    return f"{value:,.0f}" if value.is_integer() else f"{value:,.3f}"
