"""Taking things out of the app: a selection, a command, a table or a model."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from lexiscope.errors import require
from lexiscope.storage.atomic import check_output, user_path
from lexiscope_tui.dialogs.form import Answers, Setting
from lexiscope_tui.literal import literal
from lexiscope_tui.look import counted
from lexiscope_tui.panes.base import Pane

_LONGEST_ECHO = 200


def copy_selection(pane: Pane) -> None:
    _copy(pane, pane.selection() if pane.is_ready else None)


def copy_commands(pane: Pane) -> None:
    if (used := pane.in_use) and used.altered and not used.file:
        pane.tell("No file holds the model as it is now. Save it with ^S, then copy the command.")
    else:
        _copy(pane, shell_line(pane.commands()) if pane.is_ready else None)


def shell_line(commands: Sequence[Sequence[str]]) -> str:
    return " && ".join(" ".join(["lexiscope", *map(_quoted, each)]) for each in commands)


def export_table(pane: Pane) -> None:
    table = pane.export() if pane.is_ready else None
    if table is None:
        pane.tell("There is no table to export here.")
        return

    def write(path: str) -> None:
        pane.shell.job(
            f"write/{path}",
            "Exporting",
            lambda progress: table.write(path, progress),
            lambda rows: pane.tell(f"Wrote {counted(rows, 'row')} to {path}"),
        )

    _ask_for_file(pane, "Export this table as CSV", f"{table.name}.csv", write)


def save_model(pane: Pane) -> None:
    used = pane.in_use
    if used is None:
        pane.tell("There is no model to save here.")
        return

    def write(path: str) -> None:
        def saved(_: None) -> None:
            used.saved_as = path
            pane.tell(f"Saved the model to {path}")

        used.model.check_ending(path)
        pane.shell.job(f"write/{path}", "Saving", lambda progress: used.model.save(path), saved)

    endings = ", ".join([".lxs", *used.model.exporters()])
    _ask_for_file(pane, f"Save the model ({endings})", f"{used.model.kind}.lxs", write)


def _ask_for_file(pane: Pane, title: str, offered: str, write: Callable[[str], None]) -> None:
    warned_of = set()

    def apply(answers: Answers) -> None:
        path = answers["path"]
        check_output(path, pane.workspace.input_paths)
        if user_path(path).exists() and path not in warned_of:
            warned_of.add(path)
            require(False, f"{path} exists. Press Enter again to replace it, or change the name.")
        write(path)

    pane.ask(title, [Setting("path", "File", offered, f"In {Path.cwd()}")], apply)


def _copy(pane: Pane, text: str | None) -> None:
    if not text:
        pane.tell("There is nothing to copy here.")
        return
    pane.app.copy_to_clipboard(text)
    pane.tell(f"Copied: {text[:_LONGEST_ECHO]}{'…' if len(text) > _LONGEST_ECHO else ''}")


def _quoted(argument: str) -> str:
    """Control characters are spelled out, since a terminal obeys them when they are pasted."""
    if literal(argument) == argument:
        return shlex.quote(argument)
    data = argument.encode(errors="surrogateescape")
    plain = (chr(b) if 32 <= b < 127 and chr(b) not in "'\\!" else f"\\x{b:02x}" for b in data)
    return f"$'{''.join(plain)}'"
