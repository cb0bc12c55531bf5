"""What a pane is, and what the app does for it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from rich.text import Text
from textual.containers import Vertical
from textual.widgets import Input

from lexiscope.errors import CancelledError, LexiscopeError
from lexiscope.progress import Progress
from lexiscope_tui.faults import Guarded
from lexiscope_tui.keys import hints
from lexiscope_tui.look import BAD, line
from lexiscope_tui.widgets.fitting import wrap
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.workspace import Commands, InUse, Role, Workspace

if TYPE_CHECKING:
    from lexiscope_tui.app import LexiscopeApp
    from lexiscope_tui.desk import Desk
    from lexiscope_tui.dialogs.form import Answers, Setting
    from lexiscope_tui.export import Export

View = dict[str, Any]
"""Where a pane is, in values that suit JSON: its text, its cursor and its settings, but no model.
A session saves it, and a stop of the tour names one. Any entry may be left out."""

_Result = TypeVar("_Result")


class Pane(Guarded, Vertical, can_focus=True):
    """Children with the class `body` are hidden behind a notice from `wait` until `ready`."""

    DEFAULT_CSS = """
    Pane { padding: 1 1 0 1; }
    Pane > #notice, Pane.-waiting > .body { display: none; }
    Pane.-waiting > #notice { display: block; }
    """

    HELP: ClassVar[str] = ""
    """The idea, for `?`. Paragraphs are wrapped, except indented ones, which are formulas."""
    ROLE: ClassVar[Role | None] = None
    """Which of the workspace's models it shows."""
    FOCUS: ClassVar[str] = ""
    """A selector for the widget that has the cursor when the pane is shown."""
    WHILE_WAITING: ClassVar[tuple[str, ...]] = ()
    """Actions that work before it is ready, such as choosing settings after a failure."""

    desk: Desk
    awaited_view: View | None = None
    """Shown once the pane is ready and in view."""
    prepared_for: object = None

    def __init__(self, name: str) -> None:
        super().__init__(id=name, classes="-waiting")
        self._notice = Panel(id="notice")
        self._pending_visit: str | None = None

    # What a pane provides.

    def prepare(self) -> None:
        """Get what the pane needs, in a job. Called when it is shown and the corpus or its model
        has changed."""
        raise NotImplementedError

    def visit(self, text: str) -> None:
        """Show a token or phrase that another pane sent. Called only once the pane is ready."""

    def view(self) -> View:
        """Where it is now. It may not be ready."""
        return {}

    def show_view(self, view: View) -> None:
        """Go there. Called once, when it is first ready and in view."""

    def selection(self) -> str | None:
        """The text that `y` copies."""
        return None

    def commands(self) -> Commands:
        """For `Y`: the arguments of each `lexiscope` command that it takes to get this view."""
        return []

    def export(self) -> Export | None:
        """The table that `e` writes."""
        return None

    def names(self) -> tuple[str, str]:
        """The tokenizer and the model, for the heading."""
        used = self.workspace.models.get(self.ROLE or "language")
        tokenizer = getattr(used.model, "tokenizer", None) if used and self.ROLE else None
        file = f" ({Path(used.path).name})" if used and used.path else ""
        return (
            tokenizer.label if tokenizer else self.workspace.text.tokenizer_name,
            used.label + file if used else "none yet",
        )

    # What a pane may use.

    @property
    def shell(self) -> LexiscopeApp:
        return cast("LexiscopeApp", self.app)

    @property
    def workspace(self) -> Workspace:
        return self.desk.workspace

    @property
    def in_use(self) -> InUse | None:
        return self.workspace.models.get(self.ROLE) if self.ROLE else None

    @property
    def is_ready(self) -> bool:
        return not self.has_class("-waiting")

    @property
    def is_roomy(self) -> bool:
        """Whether the screen has both of the classes that styles use to show more at once."""
        return self.screen.has_class("-wide", "-tall")

    def use(self, used: InUse) -> None:
        """Make a model the one in use, which this pane is about to show."""
        self.workspace.models[used.role] = used
        self.prepared_for = self._needs
        self.shell.workspace_changed()

    def job(
        self,
        title: str,
        work: Callable[[Progress], _Result],
        done: Callable[[_Result], object],
        *,
        key: str = "main",
        failed: Callable[[LexiscopeError], object] | None = None,
    ) -> None:
        """Run `work` on a thread and then `done` here, unless a job with the same key has taken
        its place or the corpus has changed. An empty title keeps it off the progress line."""
        if self.desk.is_started:
            self.desk.job(f"{self.id}/{key}", title, work, done, failed or self.fail)

    def drop_job(self, key: str = "main") -> None:
        self.desk.drop_job(f"{self.id}/{key}")

    def is_running_job(self, key: str = "main") -> bool:
        return self.desk.is_running_job(f"{self.id}/{key}")

    def wait(self, message: str) -> None:
        self._put_notice(line(message), line())

    def ready(self) -> None:
        if not self.is_ready:
            self.remove_class("-waiting")
            self.shell.call_later(self.shell.release_keys)
            self.refresh_bindings()
            if self.display and self.screen.focused in (None, self):
                self.take_focus()
        if self.display and (view := self.awaited_view) is not None:
            self.awaited_view = None
            self.show_view({**view, **self._typed})
            if view.get("typing") is False and self._is_typing:
                self.leave_text_box()
        if self._pending_visit is not None:
            text, self._pending_visit = self._pending_visit, None
            self.visit(text)

    def fail(self, error: LexiscopeError) -> None:
        """Say why a job ended: in place of the body if there is none yet, or else below it."""
        stopped = isinstance(error, CancelledError)
        if self.is_ready or not self.display:
            self.tell(str(error), error=not stopped)
        if not self.is_ready:
            message = line(("" if stopped else "✗ ", BAD), str(error))
            self._put_notice(message, hints([("^R", "try again"), ("^O", "open something else")]))

    def tell(self, message: str, error: bool = False) -> None:
        self.shell.tell(message, error)

    def ask(
        self, title: str, settings: Sequence[Setting], apply: Callable[[Answers], object]
    ) -> None:
        from lexiscope_tui.dialogs.form import Form

        self.app.push_screen(Form(title, settings, apply))

    def choose(
        self,
        title: str,
        options: Sequence[tuple[str, str]],
        chosen: Callable[[int], object],
        current: int = 0,
    ) -> None:
        from lexiscope_tui.dialogs.choice import Choice

        def answered(index: int | None) -> None:
            if index is not None:
                chosen(index)

        self.app.push_screen(Choice(title, options, current), answered)

    def remember(self, restore: Callable[[], object] | None = None) -> None:
        """Let Backspace come back to this pane, and call `restore` there."""
        self.desk.history.append((str(self.id), restore))
        self.refresh_bindings()

    def go_to(self, pane: str, text: str) -> None:
        self.remember()
        self.shell.call_later(self.shell.action_show_pane, pane, text)

    def offer_links(self, text: str) -> None:
        """Ask which of the other panes should show a token or phrase."""
        from lexiscope_tui.panes import PANES

        names = [name for name, entry in PANES.items() if entry.link and name != self.id]
        options = [(PANES[name].title, PANES[name].link) for name in names]
        self.choose(f"Look up “{text}”", options, lambda index: self.go_to(names[index], text))

    # What the app calls.

    def on_mount(self) -> None:
        self.mount(self._notice)

    def watch_has_focus(self, _has_focus: bool) -> None:
        """No style depends on it, and Textual would style all that is in the pane again."""

    @property
    def current_view(self) -> View:
        if self.awaited_view is not None:
            return {**self.awaited_view, **self._typed}
        return {**self.view(), "typing": self._is_typing or not (self.display and self.is_ready)}

    def catch_up(self, visit: str | None = None, again: bool = False) -> None:
        self._pending_visit = self._pending_visit if visit is None else visit
        if again or self.prepared_for != self._needs:
            self.prepared_for = self._needs
            self.desk.drop_jobs(f"{self.id}/")
            self.prepare()
        elif self.is_ready:
            self.ready()

    def take_focus(self) -> None:
        wanted = self.query(self.FOCUS) if self.FOCUS else ()
        reachable = self.screen.focus_chain
        if widget := next((each for each in wanted if each in reachable), None):
            self.screen.set_focus(widget)
        else:
            self.leave_text_box()

    def leave_text_box(self) -> None:
        """Put the cursor where single letters are commands."""
        others = [w for w in self.screen.focus_chain if w is not self and not isinstance(w, Input)]
        self.can_focus = not others
        self.screen.set_focus(others[0] if others else self)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """A pane's own keys do nothing until it is ready."""
        return self.is_ready or (self.desk.is_started and action in self.WHILE_WAITING)

    @property
    def _typed(self) -> View:
        """What the user has typed while waiting comes before what was saved."""
        return {"text": text} if (text := self.view().get("text")) else {}

    @property
    def _is_typing(self) -> bool:
        return self.is_attached and self.screen.focused in list(self.query(Input))

    @property
    def _needs(self) -> object:
        return self.workspace.text, self.in_use

    def _put_notice(self, message: Text, keys: Text) -> None:
        def draw(width: int, height: int) -> list[Text]:
            lines = [*wrap(message, min(width, 70)), line(), keys]
            centred = [line(" " * ((width - each.cell_len) // 2), each) for each in lines]
            return [line()] * ((height - len(lines)) * 2 // 5) + centred

        self._notice.show(draw)
        self.add_class("-waiting")
        self.refresh_bindings()
        if self.display and self.screen.focused not in self.screen.focus_chain:
            self.take_focus()
