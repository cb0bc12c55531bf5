"""Bindings as the user meets them: in the line of hints, in the help and in the palette."""

from collections.abc import Iterable

from rich.text import Text
from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import format_key

from lexiscope_tui.look import KEY, QUIET, line

_NAMES = {
    "escape": "Esc",
    "enter": "Enter",
    "backspace": "Bksp",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "shift+tab": "⇧Tab",
}


def key_name(key: str) -> str:
    if key in _NAMES:
        return _NAMES[key]
    if key.startswith("ctrl+"):
        return "^" + key_name(key.removeprefix("ctrl+")).upper()
    name = format_key(key)
    return name.capitalize() if len(name) > 1 else name


def key_names(binding: Binding) -> str:
    return " ".join(key_name(key) for key in binding.key.split(","))


def meaning(binding: Binding) -> str:
    """A binding's `description` is a word for the hints, and its `tooltip` says it in full."""
    return binding.tooltip or binding.description


def declared(node: DOMNode) -> list[Binding]:
    """The bindings that our own classes give a node."""
    return [
        binding
        for kind in type(node).__mro__
        if kind.__module__.startswith("lexiscope_tui")
        for binding in vars(kind).get("BINDINGS", [])
        if isinstance(binding, Binding) and meaning(binding)
    ]


def hints(pairs: Iterable[tuple[str, str]], width: int = 1000) -> Text:
    """As many whole `key what` pairs as fit."""
    text = line()
    for key, what in pairs:
        hint = line("  " if text else "", (key, KEY), (f" {what}", QUIET))
        if text.cell_len + hint.cell_len <= width:
            text.append_text(hint)
    return text
