"""Reading an analogy set: rows of four words, in sections."""

from lexiscope.errors import InputError
from lexiscope.evaluate.sheets import DELIMITERS, Row, Sheet


def read_questions(sheet: Sheet) -> dict[str, list[list[str]]]:
    """Rows of four words, in capitals, by section. A line `: name` opens a section."""
    sections: dict[str, list[list[str]]] = {}
    name, rows = sheet.path.stem, question_rows(sheet)
    opening = next((i for i, row in enumerate(rows[:5]) if row.cells[0].startswith(":")), 0)
    if all(len(row.cells) != 4 for row in rows[:opening]):
        rows = rows[opening:]  # below a title
    for row in rows:
        if row.cells[0].startswith(":"):
            name = " ".join(row.cells)[1:].strip()
        elif len(row.cells) == 4:
            sections.setdefault(name, []).append([word.upper() for word in row.cells])
        else:
            raise sheet.fault(row, "expected four words, or `: section`.")
    if not sections:
        raise InputError(f"{sheet.path} has no analogies. Each line needs four words.")
    return sections


def question_rows(sheet: Sheet) -> list[Row]:
    readings = (sheet.rows(mark) for mark in (*DELIMITERS, None) if not mark or mark in sheet.text)
    return max(readings, key=lambda rows: sum(len(row.cells) == 4 for row in rows))
