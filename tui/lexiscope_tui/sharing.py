"""Taking things out of the app: a selection, a command, a table or a model."""

from collections.abc import Callable
from pathlib import Path

from lexiscope.errors import require
from lexiscope.storage.atomic import check_output, user_path
from lexiscope_tui.dialogs.form import Answers, Setting
from lexiscope_tui.jobs import WRITING
from lexiscope_tui.look import counted
from lexiscope_tui.open_text import stamp
from lexiscope_tui.panes.base import Pane
from lexiscope_tui.reproducing import shell_line
from lexiscope_tui.workspace import InUse

_LONGEST_ECHO = 200


def copy_selection(pane: Pane) -> None:
    _copy(pane, pane.selection() if pane.is_ready else None)


def copy_commands(pane: Pane) -> None:
    _copy(pane, shell_line(pane.commands()) if pane.is_ready else None)


def export_table(pane: Pane) -> None:
    table = pane.export() if pane.is_ready else None
    if table is None:
        pane.tell("There is no table to export here.")
        return

    def write(path: str) -> None:
        shell = pane.shell
        shell.job(
            WRITING + path,
            "Exporting",
            lambda progress: table.write(path, progress),
            lambda rows: shell.tell(f"Wrote {counted(rows, 'row')} to {path}"),
        )

    _ask_for_file(pane, "Export this table as CSV", f"{table.name}.csv", write)


def save_model(pane: Pane, used: InUse | None = None, ending: str = ".lxs") -> None:
    """The pane's own model, unless another is given."""
    used, shell = used or pane.in_use, pane.shell
    if used is None:
        pane.tell("There is no model to save here. b lists those that are loaded.")
        return

    def write(path: str) -> None:
        def saved(_: None) -> None:
            if path.lower().endswith(".lxs"):  # any other format may lose something
                full = str(user_path(path))
                used.stamps.pop(full, None)
                used.stamps[full] = stamp(full)
            shell.tell(f"Saved {used.label} to {path}")

        used.model.check_ending(path)
        title = f"Saving {path}"
        shell.job(WRITING + path, title, lambda _: used.model.save(path), saved, can_stop=False)

    endings = ", ".join([".lxs", *used.model.exporters()])
    _ask_for_file(pane, f"Save {used.label} ({endings})", used.model.kind + ending, write)


def _ask_for_file(pane: Pane, title: str, offered: str, write: Callable[[str], None]) -> None:
    warned_of = set()

    def apply(answers: Answers) -> None:
        path, desks = answers["path"], (pane.desk, pane.shell.own_desk)
        check_output(path, [each for desk in desks for each in desk.workspace.input_paths])
        require(WRITING + path not in pane.shell.jobs, f"{path} is being written. Choose another.")
        if (old := next(filter(Path.exists, _written(path)), None)) and path not in warned_of:
            warned_of.add(path)
            require(False, f"{old} exists. Press Enter again to replace it, or change the name.")
        write(path)

    pane.ask(title, [Setting("path", "File", offered, f"In {Path.cwd()}")], apply)


def _written(path: str) -> list[Path]:
    """An ARPA file has its tokenizer beside it."""
    from lexiscope.ngram.arpa.spelling import tokenizer_beside

    file = user_path(path)
    return [file, tokenizer_beside(file)] if file.suffix.lower() == ".arpa" else [file]


def _copy(pane: Pane, text: str | None) -> None:
    if not text:
        pane.tell("There is nothing to copy here.")
        return
    pane.app.copy_to_clipboard(text)
    pane.tell(f"Copied: {text[:_LONGEST_ECHO]}{'…' if len(text) > _LONGEST_ECHO else ''}")
