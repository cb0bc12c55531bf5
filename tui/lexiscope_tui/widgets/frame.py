"""The lines above and below every pane."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.widgets import Input

from lexiscope_tui.jobs import Job
from lexiscope_tui.keys import declared, hints, key_name
from lexiscope_tui.look import ACCENT, BAD, KEY, QUIET, SELECTED, STRONG, line, spread
from lexiscope_tui.panes import PANES
from lexiscope_tui.widgets.fitting import fit, wrap
from lexiscope_tui.widgets.panel import Panel

_PROGRESS_WIDTH = 16
_SECONDS_UNSEEN = 0.03


class Heading(Panel):
    """What is in use, and under it the panes."""

    DEFAULT_CSS = "Heading { height: 2; padding: 0 1; }"
    current = ""
    in_use: tuple[str, str, str] = ("", "", "")

    def draw(self, width: int, height: int) -> list[Text]:
        names = [line((name, STRONG)) for name in self.in_use]
        labels = ["corpus ", "  tokenizer ", "  model "]
        while (excess := sum(map(len, labels)) + sum(n.cell_len for n in names) - width) > 0:
            longest = max(names, key=lambda name: name.cell_len)
            if longest.cell_len < 4:
                break
            longest.truncate(longest.cell_len - min(excess, 2), overflow="ellipsis")
        in_use = line(*(line((label, QUIET), n) for label, n in zip(labels, names, strict=True)))
        tabs = spread(line(*self._tabs()), hints([("F8", "tour")]), width)
        return [spread(in_use, line(("Lexiscope", ACCENT)), width), tabs]

    def _tabs(self) -> list[Text]:
        """Where the titles do not all fit, the other panes have only their numbers."""

        def tabs(titled: bool) -> list[Text]:
            return [
                line((f" {number} {entry.title} ", KEY + SELECTED), " ")
                if name == self.current
                else line((f" {number} ", QUIET), f"{entry.title}  " * titled)
                for number, (name, entry) in enumerate(PANES.items(), 1)
            ]

        return tabs(sum(map(len, tabs(True))) <= self.size.width)

    async def on_click(self, event: events.Click) -> None:
        edge = 1
        for name, tab in zip(PANES, self._tabs(), strict=True):
            if event.y == 1 and edge <= event.x < edge + len(tab):
                await self.app.run_action(f"show_pane({name!r})")
            edge += len(tab)


class StatusLine(Panel):
    """The latest message, or else the progress of the newest job."""

    DEFAULT_CSS = "StatusLine { height: 1; padding: 0 1; }"
    message = ""
    is_error = False
    _jobs: Sequence[Job] = ()
    _running_jobs: Sequence[Job] = ()

    def tell(self, message: str, error: bool = False) -> None:
        if (message, error) != (self.message, self.is_error):
            self.message, self.is_error = message, error
            self.styles.height = min(len(self._message_lines(self.size.width or 78)), 4)
            self.redraw()

    def show_jobs(self, jobs: Sequence[Job]) -> None:
        """A job that is over in a moment is never shown, which would only flicker."""
        self._running_jobs = jobs
        due = [job for job in jobs if job.seconds >= _SECONDS_UNSEEN]
        if len(due) < len(jobs):
            self.set_timer(_SECONDS_UNSEEN, lambda: self.show_jobs(self._running_jobs))
        if due or self._jobs:
            self._jobs = due
            self.redraw()

    def draw(self, width: int, height: int) -> list[Text]:
        if self.message or not self._jobs:
            return self._message_lines(width)
        job = self._jobs[-1]
        stage = "" if job.progress.stage == job.title else job.progress.stage
        fraction = job.progress.fraction
        right = hints([("^C", "stop")])
        if fraction is not None:
            done = round(fraction * _PROGRESS_WIDTH)
            track = line(("━" * done, ACCENT), ("─" * (_PROGRESS_WIDTH - done), QUIET))
            right = line(track, f" {fraction:4.0%}  ", right)
        others = f" (+{len(self._jobs) - 1})" if len(self._jobs) > 1 else ""
        left = line(job.title + others, (f" · {stage}" if stage else "", QUIET))
        if left.cell_len >= width - right.cell_len and stage:
            left = line(stage + others)
        return [line(fit(left, width - right.cell_len - 1), " ", right)]

    def _message_lines(self, width: int) -> list[Text]:
        sign = ("✗ ", BAD) if self.is_error else ("• " if self.message else "", ACCENT)
        return wrap(line(sign, self.message), width)


class KeyHints(Panel):
    """The keys that work where the cursor is. Neighbours with one description share it."""

    DEFAULT_CSS = "KeyHints { height: 1; padding: 0 1; }"

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def draw(self, width: int, height: int) -> list[Text]:
        typing = isinstance(self.screen.focused, Input)
        shown = [each for each in self.screen.active_bindings.values() if each.binding.show]
        # Textual lists inherited bindings first, but a pane's own matter most.
        ranks = {
            (node, binding.action): rank
            for rank, (node, binding) in enumerate(
                (node, binding)
                for node in dict.fromkeys(each.node for each in shown)
                for binding in declared(node)
            )
        }
        keys: dict[str, dict[str, str]] = {}
        for node, binding, *_ in sorted(
            shown, key=lambda a: ranks.get((a.node, a.binding.action), 0)
        ):
            name = binding.key_display or key_name(binding.key)
            if (node, binding.action) in ranks and not (
                typing and len(name) == 1 and name.isascii()
            ):
                keys.setdefault(binding.description, {}).setdefault(binding.action, name)
        always = hints([("Esc", "more keys")] if typing else [("?", "help"), ("q", "quit")])
        pairs = ((" ".join(names.values()), description) for description, names in keys.items())
        return [spread(hints(pairs, width - always.cell_len - 2), always, width)]
