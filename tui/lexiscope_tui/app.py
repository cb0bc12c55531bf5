"""The app's shell: it shows one pane at a time, and runs their jobs."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widgets import Input

from lexiscope.errors import CancelledError, LexiscopeError
from lexiscope.progress import Progress
from lexiscope_tui import terminal
from lexiscope_tui.faults import Guarded, reported
from lexiscope_tui.jobs import Jobs
from lexiscope_tui.keys import declared
from lexiscope_tui.opening import Opened, get_ready_for_anything, open_paths
from lexiscope_tui.panes import PANES
from lexiscope_tui.panes.base import Pane
from lexiscope_tui.repaint import SparingApp
from lexiscope_tui.typeahead import OrderedKeys
from lexiscope_tui.widgets.frame import Heading, KeyHints, StatusLine
from lexiscope_tui.workspace import OpenText, Workspace

if TYPE_CHECKING:
    from lexiscope.corpus.units import Unit

_Result = TypeVar("_Result")
_PANE_FOR_ROLE = {"language": "complete", "bpe": "bpe", "vectors": "vectors"}


class LexiscopeApp(Guarded, OrderedKeys[None], SparingApp[None]):
    TITLE = "Lexiscope"
    ENABLE_COMMAND_PALETTE = False  # Textual's own marks the chosen action by colour alone
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(f"{number},f{number}", f"show_pane({name!r})", f"{entry.title} pane", False)
            for number, (name, entry) in enumerate(PANES.items(), 1)
        ),
        Binding("escape", "leave", "Leave a text box", show=False),
        Binding("backspace", "back", "back", tooltip="Go back"),
        Binding("ctrl+o,o", "open", "open", tooltip="Open a corpus or model"),
        Binding("ctrl+s", "share('save_model')", "Save the model", show=False),
        Binding("y", "share('copy_selection')", "Copy the selection", show=False),
        Binding("Y", "share('copy_commands')", "Copy view as a command", show=False),
        Binding("e", "share('export_table')", "Export the table", show=False),
        Binding("ctrl+r", "again", "Prepare the pane again", show=False),
        Binding("ctrl+c", "interrupt", "Stop work; twice, quit", show=False, priority=True),
        Binding("ctrl+p", "palette", "Search all actions", show=False),
        Binding("question_mark", "help", "Help", show=False),
        Binding("q,ctrl+q", "quit", "Quit", show=False),
    ]

    def __init__(
        self,
        paths: Sequence[str] = (),
        *,
        unit: Unit | None = None,
        encoding: str = "utf-8",
        column: str | None = None,
        plain: bool = False,
        sample_size: str | None = None,
        loading: Mapping[str, Any] | None = None,
        pane: str = "complete",
    ) -> None:
        super().__init__(ansi_color=True)  # without it, NO_COLOR gives black on black
        self.theme = "ansi-dark"
        self.animation_level = "none"
        self.workspace = Workspace(OpenText(unit=unit))
        self.jobs = Jobs(self.call_later, self._jobs_changed)
        self.history: list[tuple[str, Callable[[], object] | None]] = []
        self._paths, self._how = (
            paths,
            OpenText(
                unit=unit, encoding=encoding, column=column, plain=plain, sample_size=sample_size
            ),
        )
        self._loading = loading or {}
        self._keys_pressed, self._told_at_key = 0, -1
        self._started = self.works_ahead = False
        self.pane = self._make_pane(pane)
        self._panes = {pane: self.pane}
        self._heading, self._stage, self.status = Heading(), Container(self.pane), StatusLine()

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._stage, self.status, KeyHints())

    def on_mount(self) -> None:
        self.pane.take_focus()
        self.workspace_changed()

    def on_ready(self) -> None:
        """Work starts only after the first paint, which it would slow."""
        if self._paths:
            self.pane.wait("Opening…")
            self.open(self._paths)
        else:
            self._start()

    def on_unmount(self) -> None:
        self.jobs.close(0)

    def before_key(self) -> None:
        self._keys_pressed += 1
        self.status.tell("")

    def search_must_wait(self) -> bool:
        in_pane = len(self.screen_stack) == 1 and not isinstance(self.focused, Input)
        return in_pane and not self.pane.is_ready

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        with reported(self):
            return await super().run_action(*arguments, **options)
        return True

    def tell(self, message: str, error: bool = False) -> None:
        """Show a message, literally, until the next key."""
        self.status.tell(message, error)

    def job(
        self,
        key: str,
        title: str,
        work: Callable[[Progress], _Result],
        done: Callable[[_Result], object],
        failed: Callable[[LexiscopeError], object] | None = None,
    ) -> None:
        def finish(result: _Result) -> None:
            if progress.notes:
                self.tell(" ".join(progress.notes))
            done(result)

        progress = self.jobs.start(key, title, work, finish, failed or self._tell_error)

    def open(self, paths: Sequence[str]) -> None:
        work = partial(open_paths, paths, self.workspace.text, self._how, self._loading)
        self.job("open", "Opening", work, self._opened, self._not_opened)

    def use_text(self, text: OpenText) -> None:
        if text is not self.workspace.text:
            self.jobs.drop("pane/", every=True)
            self.history.clear()
            self.workspace.switch_to(text)

    def workspace_changed(self) -> None:
        """Bring the heading, and the pane in view, up to date."""
        if self._started:
            self.pane.catch_up()
        name = self.workspace.text.name if self._started or not self._paths else "…"
        self._heading.current = str(self.pane.id)
        self._heading.in_use = (name, *self.pane.names())
        self._heading.redraw()

    async def action_show_pane(self, name: str, visit: str | None = None) -> None:
        if name != self.pane.id:
            if name not in self._panes:
                self._panes[name] = self._make_pane(name)
            with self.batch_update():
                self.pane.display, self.pane = False, self._panes[name]
                self.pane.display = True
                if self.pane.parent is None:
                    await self._stage.mount(self.pane)
                if not self._started:
                    self.pane.wait("Opening…")
        self.pane.take_focus()
        self.workspace_changed()
        if visit is not None:
            self.pane.catch_up(visit)

    async def action_back(self) -> None:
        name, restore = self.history.pop()
        if name != self.pane.id:
            await self.action_show_pane(name)
        if restore and self.pane.is_ready:
            restore()
        self.refresh_bindings()

    def action_leave(self) -> None:
        if isinstance(self.focused, Input):
            self.pane.leave_text_box()

    def action_open(self, problem: str = "") -> None:
        from lexiscope_tui.dialogs.picker import Picker

        self.push_screen(Picker(problem=problem), lambda p: self.open([p]) if p else self._start())

    def action_share(self, how: str) -> None:
        pkgutil.resolve_name(f"lexiscope_tui.sharing:{how}")(self.pane)

    def action_again(self) -> None:
        self.pane.catch_up(again=True)

    def action_interrupt(self) -> None:
        if self.jobs.visible:
            self.jobs.cancel()
        elif self._told_at_key == self._keys_pressed - 1:
            self.exit()
        else:
            # Work may end just as the key is pressed, and quitting then would lose its result.
            self._told_at_key = self._keys_pressed
            self.tell("There is nothing to stop. Press ^C again to quit.")

    def action_help(self) -> None:
        from lexiscope_tui.dialogs.help import Help

        keys: dict[str, Sequence[Binding]] = {
            "Keys here": declared(self.pane),
            "In a list": [b for child in self.pane.query("*") for b in declared(child)],
            "Everywhere (F-keys and ^ keys work in a text box too)": declared(self),
        }
        title = PANES[str(self.pane.id)].title
        self.push_screen(Help(title, self.pane.HELP, {k: v for k, v in keys.items() if v}))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self.history) if action == "back" else True

    def action_palette(self) -> None:
        from lexiscope_tui.dialogs.palette import Palette

        actions = [
            (binding, node)
            for node in (self.pane, self)
            for binding in declared(node)
            if node.check_action(binding.action.partition("(")[0], ())
        ]

        def chosen(index: int | None) -> None:
            if index is not None:
                binding, node = actions[index]
                self.call_later(self.run_action, binding.action, node)

        self.push_screen(Palette([binding for binding, _ in actions]), chosen)

    def _make_pane(self, name: str) -> Pane:
        pane: Pane = pkgutil.resolve_name(PANES[name].class_path)(name)
        return pane

    def _start(self) -> None:
        self._started = True
        self.workspace_changed()

    def _opened(self, opened: Opened) -> None:
        self.use_text(opened.text)
        self.workspace.models.update(opened.models)
        self.workspace.vector_files += opened.vectors
        self.workspace.shelve(opened.models.get("language"), *opened.rivals)
        self.workspace.rival = next(iter(opened.rivals), self.workspace.rival)
        if opened.models and self.pane.ROLE not in opened.models:
            self._started = True
            self.call_later(self.action_show_pane, _PANE_FOR_ROLE[next(iter(opened.models))])
        else:
            self._start()

    def _not_opened(self, error: LexiscopeError) -> None:
        self.action_open("" if isinstance(error, CancelledError) else str(error))

    def _tell_error(self, error: LexiscopeError) -> None:
        self.tell(str(error), error=not isinstance(error, CancelledError))

    def _jobs_changed(self) -> None:
        self.status.show_jobs(self.jobs.visible)
        self.call_later(self._work_ahead)

    def _work_ahead(self) -> None:
        """Get the other panes ready, but only while the user is not waiting for anything."""
        if self.jobs.visible:
            self.jobs.drop("ahead")
        elif self.works_ahead and self.pane.is_ready and "ahead" not in self.jobs:
            self.jobs.start("ahead", "", get_ready_for_anything, self._got_ahead, self._got_ahead)

    def _got_ahead(self, outcome: object) -> None:
        """If it failed, the pane that needs the work will meet the same error and show it."""
        self.works_ahead = False


def run(paths: list[str], **reading: Any) -> None:
    """Open the app on corpora and model files, or else on the default corpus."""
    terminal.take_keyboard()
    app = LexiscopeApp(paths, **reading)
    app.works_ahead = True
    terminal.run_to_the_end(app)
