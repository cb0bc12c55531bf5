"""Users' text, made safe to show: it stays text in a terminal and in a spreadsheet."""

import re
from collections.abc import Callable
from typing import Any

# Controls, line separators, direction overrides, invisible spaces and lone surrogates.
# Joiners are spared: emoji and several scripts are spelled with them.
_HIDDEN = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def literal(text: str) -> str:
    """One line with nothing that a terminal would act on: ESC becomes `\\x1b`, and so on."""
    return _HIDDEN.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def literal_lines(text: str) -> str:
    """`literal`, but line breaks and tabs keep working."""
    return "".join(
        part if index % 2 else literal(part)
        for index, part in enumerate(re.split(r"(\r?\n|\t)", text))
    )


def defused(text: str) -> str:
    """For a text box: one sign for each such character, so that the cursor stays true."""
    return _HIDDEN.sub("�", text)


def literal_json(lines: str) -> str:
    """The same JSON Lines, with nothing that a terminal acts on or a reader splits lines at."""
    if lines.isascii():
        return lines
    return _HIDDEN.sub(lambda c: c[0] if c[0] == "\n" else f"\\u{ord(c[0]):04x}", lines)


def token_label(token: str) -> str:
    """`literal`, with spaces showing."""
    return literal(token).replace(" ", "␣")


def readable(value: Any, spell: Callable[[str], str] = literal) -> str:
    if isinstance(value, list | tuple):
        return " ".join(readable(item, spell) for item in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.6g}" if abs(value) < 1e5 else f"{value:,.0f}"
    return "" if value is None else spell(str(value))


def csv_cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
