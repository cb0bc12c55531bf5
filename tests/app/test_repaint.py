"""Only changes are sent, so a terminal emulator is asked whether they add up to the picture."""

import pyte
from hypothesis import given
from hypothesis import strategies as st
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Size
from textual.strip import Strip

from lexiscope_tui.terminal.repaint import Picture

SIZE = Size(24, 3)
STYLES = ["none", "bold", "cyan", "bold red", "reverse", "underline", "on blue", "#ff8700 italic"]
WORDS = ["a", "ab", " ", "   ", " " * 9, "a b", "██▌", "中文", "سلام", "e\u0301", "🙂"]

segments = st.builds(
    Segment, st.sampled_from(WORDS), st.sampled_from(STYLES).map(Style.parse), st.none()
)
rows = st.lists(segments, max_size=8).map(lambda row: Strip(row).adjust_cell_length(SIZE.width))


def visible(screen):
    def seen(cell):
        unseen = cell.data == " " and not (cell.reverse or cell.underscore)
        return (" ", cell.bg) if unseen else cell if cell.data else ""

    return [[seen(screen.buffer[y][x]) for x in range(SIZE.width)] for y in range(SIZE.height)]


@given(st.lists(st.tuples(st.integers(0, SIZE.height - 1), rows), max_size=8))
def test_the_changes_add_up_to_the_rows_written_whole(frames):
    picture = Picture(SIZE, ColorSystem.EIGHT_BIT)
    ours, naive = pyte.Screen(*SIZE), pyte.Screen(*SIZE)
    for y, row in frames:
        pyte.Stream(ours).feed(picture.paint([(0, y, row)]))
        styled = (
            Strip.render_style(s.style or Style(), s.text, ColorSystem.EIGHT_BIT) for s in row
        )
        pyte.Stream(naive).feed(f"\x1b[{y + 1}H\x1b[K" + "".join(styled))
        assert visible(ours) == visible(naive)


def test_only_what_changed_is_sent():
    picture = Picture(SIZE, ColorSystem.STANDARD)
    picture.paint([(0, 1, [Segment("step 10 of 90")])])
    assert picture.paint([(0, 1, [Segment("step 10 of 90")])]) == ""
    assert picture.paint([(5, 1, [Segment("11")])]) == "\x1b[2;7H1"


def test_a_column_is_placed_anew_after_text_whose_width_terminals_dispute():
    row = Segment("👩\u200d🔬 किताब│  7")
    assert (
        Picture(SIZE, ColorSystem.STANDARD)
        .paint([(0, 0, [row])])
        .endswith(f"👩\u200d🔬 किताब│\x1b[1;{row.cell_length}H7")
    )
