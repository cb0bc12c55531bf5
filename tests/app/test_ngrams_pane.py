import itertools

import pytest

import lexiscope as lx
from lexiscope.ngram.smoothing.settings import METHOD_NAMES

PEOPLE = "of the people\n" * 3 + "of our people\n" * 2 + "of the land\nby the people\n"


@pytest.fixture
def people(tmp_path):
    (tmp_path / "people.txt").write_text(PEOPLE)
    return "people.txt"


def listed(user):
    return [(row[0], row[1]) for row in user.app.pane.export().rows]


async def test_the_fruit_lesson_shows_the_zero_and_each_repair(drive):
    async with drive("fruit", pane="ngrams") as user:
        await user.press("slash")
        await user.type("love apples")
        await user.press("enter")
        assert user.row("▸ love apples")[3:] == ["0", "0", "0", "impossible"]
        await user.press("s")
        assert user.row("▸ love apples")[3:6] == ["0", "0", ".125"]
        assert "(0 + 1) / (1 + 1 × 7)" in user.text
        await user.press("A")
        assert user.row("▸ love apples")[5] == ".111"
        await user.press("d")
        assert "impossible" in user.row("mle")
        for method in METHOD_NAMES[1:]:
            assert float(user.row(f"   {method} ")[1]) > 0


async def test_a_closed_vocabulary_gives_the_students_figure(drive):
    async with drive("fruit", pane="ngrams") as user:
        await user.press("t", "down", "right", *["down"] * 4, "right", "down", "right", "enter")
        await user.press("slash")
        await user.type("love apples")
        assert user.row("▸ love apples")[5] == ".167"


@pytest.mark.parametrize(
    ("typed", "rows"),
    [
        ("the", [("the people", 4), ("the land", 1)]),
        ("of * people", [("of the people", 3), ("of our people", 2)]),
        ("of * people >2", [("of the people", 3)]),
        ("<=1 the", [("the land", 1)]),
        ("* * =2", [("of our", 2), ("our people", 2)]),
    ],
)
async def test_filters(drive, people, typed, rows):
    async with drive(people, pane="ngrams") as user:
        await user.press("slash")
        await user.type(typed)
        assert listed(user) == rows
        assert user.row(f"▸ {rows[0][0]}")


async def test_a_shorter_pattern_keeps_its_bounds(drive, people):
    async with drive(people, pane="ngrams") as user:
        await user.press("slash", *"of * people >2", "enter", "h")
        assert listed(user) == [("of the", 4)]


async def test_a_filter_beyond_the_order_says_so(drive):
    async with drive("fruit", pane="ngrams") as user:
        await user.press("slash")
        await user.type("i like apples")
        assert "That is 3 tokens" in user.text
        await user.press("escape", "n")
        assert user.row("▸ i like apples")


async def test_the_start_marker_is_only_ever_a_context(drive):
    async with drive("fruit", pane="ngrams") as user:
        await user.press("h", "slash")
        await user.type("<s>")
        assert user.row("▸ <s> i")
        await user.press("enter", "N")
        assert "That is 2 tokens" in user.text
        await user.press("l", "h", "w", "m")


async def test_the_arithmetic_in_full(drive):
    async with drive("gustave", pane="ngrams") as user:
        await user.press("S", "n", "n", "n", "l", "l", "l", "w")
        for step in ("5-gram", "4-gram", "3-gram", "2-gram", "1-gram", "uniform"):
            assert user.row("│", step)
        assert user.text.count("passes on") == 5


async def test_enter_drills_in_then_out_and_backspace_retraces(drive):
    async with drive("gustave", pane="ngrams") as user:
        await user.press("n", "slash", "i", "enter")
        assert user.row("▸ i am")
        await user.press("enter")
        assert user.row("/ i am *")
        assert "3-grams" in user.text
        await user.press("enter")
        assert "Concordance" in user.text
        await user.press("backspace", "backspace")
        assert user.row("▸ i am")[3] == "2"


async def test_the_heat_map_explains_its_cells(drive):
    async with drive("fruit", pane="ngrams") as user:
        await user.press("m", "slash")
        await user.type("love apples oranges")
        await user.press("enter", "l")
        assert "P(apples | love) = 0" in user.text
        await user.press("l")
        assert "P(oranges | love) = 1" in user.text


async def test_the_heat_map_marks_what_is_out_of_view(drive):
    async with drive("likes", pane="ngrams") as user:
        await user.press("m")
        assert user.row("like", "love", "→")
        assert "↓" in user.text
        assert "↑" not in user.text
        await user.press("G")
        assert "↑" in user.text
        assert "↓" not in user.text
        await user.press("slash", "space")
        assert "↑" in user.text
        await user.type("love cars")
        assert "P(love | love) = 0" in user.text


async def test_counts_of_counts(drive):
    async with drive("fruit", pane="ngrams", size=(160, 48)) as user:
        assert user.row("once")[-2] == "6"
        assert user.row("twice")[-2] == "1"


async def test_the_far_end_of_a_long_table(drive, tmp_path):
    words = ["".join(letters) for letters in itertools.product("abcdefghijklmnopqr", repeat=3)]
    (tmp_path / "long.txt").write_text(" ".join(words + words[:-1]))
    async with drive("long.txt", pane="ngrams") as user:
        await user.press("h", "end")
        await user.until(lambda: "sorting…" not in user.text)
        assert user.row("▸ ")[2] == "1"
        await user.press("R")
        assert user.row("▸ ")[2] == "1"


@pytest.mark.parametrize("keys", [["s"], ["N", "N", "l"], ["r", "j", "j", "j", "enter", "R"]])
async def test_the_copied_command_gives_the_same_table(drive, cli, people, keys):
    async with drive(people, pane="ngrams") as user:
        await user.press(*keys)
        shown = list(user.app.pane.export().rows)
        training, query = await user.copied_commands()
    assert cli(*training).status == 0
    rows = cli(query[0], "--json", *query[1:]).rows
    assert [row["ngram"] for row in rows] == [row[0] for row in shown]
    assert [row["prob"] for row in rows] == pytest.approx([row[3] for row in shown])


async def test_an_arpa_model_has_no_columns_for_counts(drive):
    lx.NgramModel.train(lx.Corpus.read("fruit"), 2).save("fruit.arpa")
    async with drive("fruit.arpa", pane="ngrams") as user:
        assert user.row("2-grams", "by probability")
        assert user.row("n-gram  ") == ["n-gram", "probability"]
