"""Reading labelled texts: a table with a column of each, or lines of `label text`."""

from collections import Counter
from collections.abc import Iterator

from lexiscope.errors import InputError
from lexiscope.evaluate.sheets import DELIMITERS, Row, Sheet

Example = tuple[str, str]
"""A label and its text."""

_LABEL_NAMES = {"label", "class", "category", "sentiment", "target", "topic"}
_TEXT_NAMES = {"text", "sentence", "review", "content", "document"}
_FASTTEXT_PREFIX = "__label__"


def read_labelled(sheet: Sheet) -> list[Example]:
    """Labels are matched whatever their case."""
    if sheet.text.lstrip().startswith('{"'):
        raise InputError(
            f"{sheet.path} is JSON, and labelled texts are read as CSV or TSV. Convert it."
        )
    for rows in _readings(sheet):
        width, count = (Counter(len(row.cells) for row in rows).most_common(1) or [(0, 0)])[0]
        if width < 2 or 2 * count <= len(rows):
            continue
        top = next((i for i, row in enumerate(rows[:20]) if _names(row) & _LABEL_NAMES), None)
        if top is None or not _is_header(rows[top:]):
            top = next(i for i, row in enumerate(rows) if len(row.cells) > 1)
        if examples := _examples(sheet, rows[top:], width):
            return examples
    raise InputError(
        f"{sheet.path} has no labelled texts, whose labels must recur. Each row needs a label and "
        "a text, or for other kinds of set two words and a rating, or four words."
    )


def names_its_columns(sheet: Sheet) -> bool:
    """Whether the header is just a label and a text, as that of no other kind of set is."""
    firsts = (next((row for row in rows if len(row.cells) > 1), None) for rows in _readings(sheet))
    return any(
        len(row.cells) == 2 and _names(row) & _LABEL_NAMES and _names(row) & _TEXT_NAMES
        for row in firsts
        if row
    )


def _readings(sheet: Sheet) -> Iterator[list[Row]]:
    for delimiter in DELIMITERS:
        if delimiter in sheet.text:
            yield sheet.rows(delimiter, quoted=True)
    yield [
        Row(line, [first, " ".join(rest)][: 1 + bool(rest)])
        for line, (first, *rest) in sheet.rows(None)
    ]


def _names(row: Row) -> set[str]:
    return {cell.casefold() for cell in row.cells}


def _is_header(rows: list[Row]) -> bool:
    return not any(_names(row) & _names(rows[0]) & _LABEL_NAMES for row in rows[1:])


def _examples(sheet: Sheet, rows: list[Row], width: int) -> list[Example] | None:
    """None if the rows, cut this way, have no column of labels."""
    names = [cell.casefold() for cell in rows[0].cells]
    columns = list(zip(*(row.cells for row in rows if len(row.cells) == width), strict=True))
    named = [i for i, name in enumerate(names[:width]) if name in _LABEL_NAMES]
    recurring = [
        i
        for i, column in enumerate(columns)
        if 2 <= len({cell.casefold() for cell in column}) <= len(column) / 2 + 1
    ]
    # Texts, or the halves of them that a wrong delimiter makes, may recur too. Labels are short.
    recurring = [i for i in recurring if all(cell.count(" ") < 2 for cell in columns[i])]
    if not named and len(recurring) > 1:
        raise sheet.fault(
            rows[0], "several columns could be the label. Head the right one `label`."
        )
    if not (named or recurring):
        return None
    label = (named or recurring)[0]
    others = [i for i in range(width) if i != label]
    text = max(
        others, key=lambda i: (bool(_TEXT_NAMES & set(names[i : i + 1])), len("".join(columns[i])))
    )

    once = (
        sum(row.cells[label : label + 1] == rows[0].cells[label : label + 1] for row in rows) == 1
    )
    # Under other names, a header is short, and its label is like no other in a long file.
    short = all(name.count(" ") < 2 for name in names) and not names[label].isdigit()
    has_header = once and (named or (short and len(rows) > 10))
    examples = []
    for row in rows[bool(has_header) :]:
        cells = row.cells
        if not max(label, text) < len(cells) <= max(width, len(names)) or not cells[label]:
            raise sheet.fault(
                row, "expected a label and a text. Quote a text that holds the delimiter."
            )
        if cells[text].startswith(_FASTTEXT_PREFIX):
            raise sheet.fault(row, "this text has several labels. Give each text one.")
        examples.append((cells[label].removeprefix(_FASTTEXT_PREFIX).casefold(), cells[text]))
    return examples if any(text for _, text in examples) else None
