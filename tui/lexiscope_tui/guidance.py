"""What the help and the palette list. Both are read from the bindings."""

from textual.binding import Binding
from textual.dom import DOMNode
from textual.widget import Widget
from textual.widgets import Input

from lexiscope_tui.dialogs.help import Help
from lexiscope_tui.dialogs.palette import Palette
from lexiscope_tui.keys import declared
from lexiscope_tui.panes import PANES
from lexiscope_tui.panes.base import Pane
from lexiscope_tui.widgets.panel import Panel

# Too rare to deserve a key.
_PALETTE_ONLY = [
    Binding("", "start_afresh", "Start afresh, on the default corpus"),
    Binding("", "call('tour.guide:choose_stop')", "Go to any stop of the tour"),
    Binding("", "call('dialogs.loaded:offer_to_clear_cache')", "Clear the cache of trained models"),
]


def show_help(pane: Pane) -> None:
    keys = {
        "Keys here": [b for part in _parts(pane) for b in declared(part)],
        "In a list": [b for child in pane.query(Panel) for b in declared(child)],
        "Everywhere (F-keys and ^ keys work in a text box too)": declared(pane.app),
    }
    title = PANES[str(pane.id)].title
    pane.app.push_screen(Help(title, pane.HELP, {k: v for k, v in keys.items() if v}))


def actions(pane: Pane) -> list[tuple[Binding, DOMNode]]:
    """Whatever can be done with the cursor where it is."""
    app, focused = pane.shell, pane.screen.focused
    shown = [part for part in _parts(pane) if part.region.area]
    lists = [focused] if isinstance(focused, Panel) else []
    offered = [(binding, node) for node in (*shown, app, *lists) for binding in declared(node)]
    possible = [(b, n) for b, n in offered if n.check_action(b.action.partition("(")[0], ())]
    return [*possible, *((binding, app) for binding in _PALETTE_ONLY)]


def show_palette(pane: Pane) -> None:
    """From a text box it also has the actions that work outside it, and leaves it for those."""
    offered = here = actions(pane)
    if isinstance(box := pane.screen.focused, Input):
        pane.leave_text_box()
        offered = [*here, *(action for action in actions(pane) if action not in here)]
        pane.screen.set_focus(box)

    def chosen(index: int | None) -> None:
        if index is not None:
            binding, node = offered[index]
            if index >= len(here):
                pane.leave_text_box()
            pane.app.call_later(pane.app.run_action, binding.action, node)

    pane.app.push_screen(Palette([binding for binding, _ in offered]), chosen)


def _parts(pane: Pane) -> list[Widget]:
    """The pane, and those of its parts that have keys of their own but are not lists."""
    return [pane, *(w for w in pane.query("*") if declared(w) and not isinstance(w, Panel))]
