"""The app's shell: it shows one pane at a time, runs their jobs, and has the keys they share."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from lexiscope.errors import CancelledError, LexiscopeError
from lexiscope.progress import Progress
from lexiscope_tui.ahead import WorkAhead
from lexiscope_tui.desk import Desk
from lexiscope_tui.faults import Guarded, reported
from lexiscope_tui.jobs import WRITING, Job, Jobs
from lexiscope_tui.open_text import OpenText
from lexiscope_tui.panes import PANES
from lexiscope_tui.panes.base import Pane
from lexiscope_tui.terminal import process
from lexiscope_tui.terminal.repaint import SparingApp
from lexiscope_tui.terminal.typeahead import OrderedKeys
from lexiscope_tui.widgets.frame import Heading, KeyHints, StatusLine
from lexiscope_tui.workspace import Workspace

if TYPE_CHECKING:
    from lexiscope_tui.opener import Opener
    from lexiscope_tui.session.current import CurrentSession
    from lexiscope_tui.tour.guide import Tour

_Result = TypeVar("_Result")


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
        Binding("O", "call('homework:ask')", "Type or paste a small corpus", show=False),
        Binding("b,f12", "call('dialogs.loaded:show')", "loaded", tooltip="List what is loaded"),
        Binding("ctrl+s", "call('sharing:save_model')", "Save the model", show=False),
        Binding("y", "call('sharing:copy_selection')", "Copy the selection", show=False),
        Binding("Y", "call('sharing:copy_commands')", "Copy view as a command", show=False),
        Binding("e", "call('sharing:export_table')", "Export the table", show=False),
        Binding("ctrl+r", "again", "Prepare the pane again", show=False),
        Binding("f8,greater_than_sign", "tour_on", "Take the tour; next stop", show=False),
        Binding("f7,less_than_sign", "tour_back", "Previous stop of the tour", show=False),
        Binding("f9", "tour_end", "Leave the tour", show=False),
        Binding("ctrl+c", "interrupt", "Stop work; twice, quit", show=False, priority=True),
        Binding("ctrl+p", "call('guidance:show_palette')", "Search all actions", show=False),
        Binding("question_mark", "call('guidance:show_help')", "Help", show=False),
        Binding("q,ctrl+q", "quit", "Quit", show=False),
    ]

    def __init__(
        self,
        paths: Sequence[str] = (),
        *,
        loading: Mapping[str, Any] | None = None,
        pane: str = "complete",
        keeps_place: bool = False,
        fresh: bool = False,
        **reading: Any,
    ) -> None:
        """`reading` has fields of `OpenText`, and `loading` options of `load`. With `keeps_place`
        it saves the session, and unless `fresh` goes back to an earlier one."""
        super().__init__(ansi_color=True)  # without it, NO_COLOR gives black on black
        self.theme = "ansi-dark"
        self.animation_level = "none"
        self.jobs = Jobs(self.call_later, self._jobs_changed)
        self.desk = self.own_desk = Desk(Workspace(OpenText(unit=reading.get("unit"))), pane)
        self.tour: Tour | None = None
        self.ahead: WorkAhead | None = None
        self._request = paths, reading, loading or {}
        self._keeps_place, self._fresh = keeps_place, fresh
        self.keys_pressed, self._told_at_key = 0, -1
        self._heading, self.status = Heading(), StatusLine()

    @property
    def pane(self) -> Pane:
        return self.desk.pane

    @property
    def workspace(self) -> Workspace:
        return self.desk.workspace

    @cached_property
    def opener(self) -> Opener:
        from lexiscope_tui.opener import Opener
        from lexiscope_tui.opening import Request

        return Opener(self, Request.of(*self._request))

    @cached_property
    def session(self) -> CurrentSession:
        from lexiscope_tui.session.current import CurrentSession

        return CurrentSession(self, self._keeps_place)

    def compose(self) -> ComposeResult:
        yield from (self._heading, self.desk, self.status, KeyHints())

    def on_mount(self) -> None:
        self.pane.take_focus()
        self.workspace_changed()

    def on_ready(self) -> None:
        """Work starts only after the first paint, which it would slow."""
        self.session.begin(self._fresh)

    def on_mouse_up(self) -> None:
        self.session.save_soon()

    def on_unmount(self) -> None:
        self.jobs.close(0)

    def exit(self, *arguments: Any, **options: Any) -> None:
        with reported(self):
            self.session.finish()
        super().exit(*arguments, **options)

    def before_key(self) -> None:
        self.keys_pressed += 1
        self.status.tell("")
        self.session.save_soon()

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
        can_stop: bool = True,
    ) -> None:
        def finish(result: _Result) -> None:
            if progress.notes:
                unread = "" if self.status.is_error else self.status.message
                self.tell(
                    " ".join([unread, *(n for n in progress.notes if n not in unread)]).strip()
                )
            done(result)

        progress = self.jobs.start(key, title, work, finish, failed or self._tell_error, can_stop)

    def ask_before_stopping(
        self, jobs: Sequence[Job], aim: str, go_on: Callable[[], object], meanwhile: str = ""
    ) -> None:
        """`go_on` would stop these jobs, so if there are any it is done only with consent."""
        from lexiscope_tui.dialogs.stopping import STOP, Stopping

        if jobs:
            question = Stopping(jobs[0], aim, meanwhile)
            self.call_later(self.push_screen, question, lambda a: a == STOP and go_on())
        else:
            self.call_later(go_on)

    def workspace_changed(self) -> None:
        """Bring the heading, and the pane in view, up to date."""
        if self.desk.is_started:
            self.pane.catch_up()
        name = self.workspace.text.name if self.desk.is_started else "…"
        self._heading.current = str(self.pane.id)
        self._heading.in_use = (name, *self.pane.names())
        self._heading.redraw()

    async def show_desk(self, desk: Desk, *, in_place: bool = False) -> None:
        """The user's own waits out of view, unless it is the one that `desk` comes `in_place` of.
        Any other goes, and its jobs with it."""
        old, self.desk = self.desk, desk
        if in_place and old is self.own_desk:
            self.own_desk = desk
        with self.batch_update():
            self.screen.set_focus(None)
            old.set_in_view(False)
            desk.set_in_view(True)
            if desk.parent is None:
                await self._heading.screen.mount(desk, after=self._heading)
            if old is not self.own_desk:
                await old.close()
        desk.is_started = desk.is_started or desk is not self.own_desk or in_place
        self.pane.take_focus()
        self.workspace_changed()

    async def action_show_pane(self, name: str, visit: str | None = None) -> None:
        await self.desk.show_pane(name)
        self.pane.take_focus()
        self.workspace_changed()
        if visit is not None:
            self.pane.catch_up(visit)

    async def action_back(self) -> None:
        name, restore = self.desk.history.pop()
        if name != self.pane.id:
            await self.action_show_pane(name)
        if restore and self.pane.is_ready:
            restore()
        self.refresh_bindings()

    def action_leave(self) -> None:
        if isinstance(self.focused, Input):
            self.pane.leave_text_box()

    def action_open(self) -> None:
        self.opener.ask()

    def action_call(self, function: str) -> None:
        """By name, so that the first paint does not wait for its module."""
        pkgutil.resolve_name(f"lexiscope_tui.{function}")(self.pane)

    def action_again(self) -> None:
        if self.desk.is_started:
            self.pane.catch_up(again=True)

    async def action_tour_on(self, number: int = 0) -> None:
        from lexiscope_tui.tour.guide import Tour

        if self.tour:
            await self.tour.go_to(self.tour.number + 1)
        else:
            await Tour.begin(self, number)

    async def action_tour_back(self) -> None:
        if self.tour and self.tour.number:
            await self.tour.go_to(self.tour.number - 1)

    async def action_tour_end(self) -> None:
        if self.tour:
            await self.tour.end()

    def action_start_afresh(self) -> None:
        start = self.session.start_afresh
        self.ask_before_stopping(self.own_desk.costly_jobs(), "start afresh", start)

    async def action_quit(self) -> None:
        from lexiscope_tui.dialogs.stopping import Stopping

        is_asking = isinstance(self.screen, Stopping)
        at_risk = [*self.jobs.stoppable(WRITING).values(), *self.jobs.costly()]
        self.ask_before_stopping([] if is_asking else at_risk, "quit", self.exit)

    def action_interrupt(self) -> None:
        if self.jobs.visible:
            if not self.jobs.cancel():
                self.tell("Saving cannot be stopped part of the way.")
        elif self._told_at_key == self.keys_pressed - 1:
            self.exit()
        else:
            # Work may end just as the key is pressed, and quitting then would lose its result.
            self._told_at_key = self.keys_pressed
            self.tell("There is nothing to stop. Press ^C again to quit.")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("tour_back", "tour_end"):
            return self.tour is not None
        return bool(self.desk.history) if action == "back" else True

    def _tell_error(self, error: LexiscopeError) -> None:
        self.tell(str(error), error=not isinstance(error, CancelledError))

    def _jobs_changed(self) -> None:
        self.status.show_jobs(self.jobs.visible)
        if self.ahead:
            self.call_later(self.ahead.go_on)
        if not self.jobs.visible:
            self.session.save_soon()


def run(paths: list[str], **options: Any) -> None:
    """Open the app on corpora and model files, or else where it last was in this folder."""
    process.take_keyboard()
    app = LexiscopeApp(paths, keeps_place=True, **options)
    app.ahead = WorkAhead(app)
    process.run_to_the_end(app)
