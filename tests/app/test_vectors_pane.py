import csv
import re
from pathlib import Path

import pytest

import lexiscope as lx

ROYAL = lx.Vectors.of(
    ["man", "king", "woman", "queen", "[/]", "\x1b[2J", "=1+1"],
    [[4, 0, 1], [1, 0, 1], [0, 1, 0], [0, 1, 1], [-1, 0, 0], [0, -1, 0], [0, 0, -1]],
)


@pytest.fixture
def royal(tmp_path):
    ROYAL.save(tmp_path / "royal.lxs")
    return tmp_path / "royal.lxs"


def chosen(user):
    return user.row("▸")[1]


async def test_it_trains_on_the_default_corpus_and_opens_on_an_example(drive):
    async with drive(pane="vectors") as user:
        assert "Nearest to peace" in user.text
        assert "skipgram 100-d" in user.lines[0]
        await user.type("His")
        assert user.row(" him ", " 580 ")
        assert "Down neighbours" in user.lines[-1]


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
async def test_a_small_file_shows_similarity_frequency_and_loss(drive, tmp_path, size):
    (tmp_path / "mine.txt").write_bytes("I like apples\r\nI love oranges".encode("utf-16"))
    async with drive("mine.txt", pane="vectors", size=size) as user:
        await user.type("apples")
        vectors = user.app.pane.in_use.model
        cosine = f"{vectors.similarity('apples', 'oranges'):.3f}"[1:]
        assert user.row("▸")[:3] == ["▸", "oranges", cosine]
        assert user.row("▸")[4] == "1"
        assert f"Loss {vectors.losses[-1]:.3f}, epoch 100" in user.text


async def test_walking_and_coming_back(drive, royal):
    async with drive(royal, pane="vectors") as user:
        await user.type("man")
        await user.press("down", "j")
        assert chosen(user) == "queen"
        await user.press("enter", "enter")
        assert "man › queen › woman" in user.text
        await user.press("backspace", "backspace")
        assert "Nearest to man" in user.text
        assert chosen(user) == "queen"


@pytest.mark.parametrize("query", ["king - man + woman", "man : king :: woman", "king - man + wo"])
async def test_arithmetic_and_analogies(drive, royal, query):
    async with drive(royal, pane="vectors") as user:
        await user.type(query)
        assert "Nearest to king − man + woman" in user.text
        assert chosen(user) == "queen"
        assert "cosine of queen with king .500" in user.text


async def test_keys_extend_the_query_and_replace_it(drive, royal):
    async with drive(royal, pane="vectors") as user:
        await user.type("ki")
        await user.press("enter", "minus", *"man")
        assert "Nearest to king − man" in user.text
        await user.press("escape", "slash", *"queen")
        assert "Nearest to queen" in user.text


async def test_a_misspelling_is_put_right_in_place(drive, royal):
    async with drive(royal, pane="vectors") as user:
        await user.type("kign - man + woman")
        assert "“kign” has no vector" in user.text
        await user.press("enter", "enter")
        assert chosen(user) == "queen"


async def test_awkward_words_stay_text_on_screen_and_in_an_export(drive, royal):
    async with drive(royal, pane="vectors") as user:
        await user.type("[/]")
        assert "Nearest to [/]" in user.text
        assert "\\x1b[2J" in user.text
        await user.press("escape", "e", "enter")
    with Path("neighbours.csv").open(encoding="utf-8-sig", newline="") as file:
        assert "'=1+1" in [row["word"] for row in csv.DictReader(file)]


async def test_old_vectors_answer_while_new_ones_train_and_survive_a_stop(drive, tmp_path):
    (tmp_path / "long.txt").write_text("a b c d e f g h\n" * 20_000)
    async with drive("long.txt", pane="vectors") as user:
        old = user.app.pane.in_use.model
        await user.press("ctrl+t", "down", "down", "down", "down", "down", *"99999")
        user.app.simulate_key("enter")  # a pilot's keys wait for the processor to fall idle
        await user.until(lambda: re.search(r"epoch (?!25 )\d+", user.text))
        user.app.simulate_key("c")
        await user.until(lambda: "Nearest to c" in user.text)
        assert user.app.jobs.visible
        await user.press("ctrl+c")
        assert user.app.pane.in_use.model is old
        assert f"epoch {len(old.losses)}" in user.text


async def test_a_stopped_first_run_can_be_started_again(drive):
    async with drive("fruit", pane="vectors") as user:
        user.app.opener.open(["sotu"])
        await user.until(lambda: "Learning a vector" in user.text)
        await user.press("ctrl+c")
        assert "Stopped" in user.text
        assert "oranges" not in user.text
        await user.press("ctrl+r")
        assert "Nearest to peace" in user.text


async def test_a_text_that_cannot_be_learned_says_why(drive, tmp_path):
    (tmp_path / "ho.txt").write_text("ho ho ho")
    async with drive("ho.txt", pane="vectors") as user:
        await user.press("h", "enter", "enter", "l", "y", "Y", "e")
        assert "fewer than two" in user.text


async def test_settings_are_checked_and_the_view_copies_as_commands(drive, cli):
    async with drive("fruit", pane="vectors") as user:
        await user.press("ctrl+t", "down", "0", "enter")
        assert "--dim must be" in user.text
        await user.press("backspace", "8", "enter", *"apples", "escape")
        assert "skipgram 8-d" in user.lines[0]
        shown = user.app.pane.in_use.model.similar("apples")
        train, search = await user.copied_commands()
    assert cli(*train).status == 0
    assert cli(search[0], "--json", *search[1:]).rows == [n._asdict() for n in shown]


async def test_a_neighbour_leads_to_its_concordance_and_back(drive):
    async with drive("fruit", pane="vectors") as user:
        await user.press(*"apples", "down", "l", "enter")
        assert user.app.pane.id == "corpus"
        assert user.row("I love", "oranges")
        await user.press("escape", "backspace")
        assert "Nearest to apples" in user.text


async def test_the_map_draws_an_analogy_as_arrows(drive, royal, cli):
    async with drive(royal, pane="vectors") as user:
        await user.type("king - man + woman")
        await user.press("down", "s", "enter")
        drawn = "".join(line[40:] for line in user.lines[5:-2])
        assert all(word in drawn for word in ("king", "woman", "queen"))
        assert sum("⠀" < each <= "⣿" for each in drawn) > 10
        assert len(re.findall("[→↘↓↙←↖↑↗]", drawn)) == 2
        (command,) = await user.copied_commands()
    points = cli(command[0], "--json", *command[1:]).rows
    assert [point["word"] for point in points[:4]] == ["king", "man", "woman", "queen"]


async def test_an_axis_between_two_poles(drive, royal):
    async with drive(royal, pane="vectors") as user:
        await user.press(*"king", "down", "a", "enter")
        assert "'war' has no vector" in user.text
        await user.press(*"man", "down", *"woman", "down", *"queen king", "enter")
        assert "man ← → woman" in user.text
        assert "queen" in user.row(" .379 ", "●")


async def test_fasttext_shows_subwords_contexts_and_lines(drive, cli):
    async with drive("fruit", pane="vectors") as user:
        await user.press(*"apples", "down", "s", "down", "down", "down", "enter")
        assert "no subwords" in user.text
        await user.press("t", "right", "right", "enter", "slash", *"aples")
        assert "unseen: made of its subwords" in user.text
        assert user.row("ples>", "%")
        await user.press("down", "s", "down", "down", "enter")
        assert "P(context | aples)" in user.text
        train, contexts = await user.copied_commands()
        await user.press("enter", "s", *["down"] * 4, "enter")
        assert user.row("I like", "apples")
    assert cli(*train).status == 0
    assert sum(
        row["prob"] for row in cli("contexts", "--json", *contexts[1:]).rows
    ) == pytest.approx(1)


async def test_two_models_side_by_side_and_in_the_table(drive, tmp_path, cli):
    (tmp_path / "pairs").write_text("apples oranges 9\nlike apples 2\ni love 1\nfig pear 5\n")
    async with drive("fruit", pane="vectors") as user:
        await user.press(*"apples", "down", "t", *["right"] * 3, "enter", "v", "enter")
        assert "glove 100-d" in user.lines[0]
        assert user.row("Nearest to apples", "skipgram 100-d")
        assert "in both top tens: 4" in user.text
        commands = await user.copied_commands()
        await user.press("E", *"pairs", "enter")
        assert user.row("metric")[2:] == ["skipgram", "glove"]
        assert user.row("pairs", "spearman").count("75%") == 2
        await user.press("backspace", "m", "enter")
        assert "skipgram 100-d" in user.lines[0]
        assert "Nearest to apples" in user.text
    assert [cli(*command).status for command in commands] == [0, 0, 0]


async def test_several_files_are_all_kept_and_none_is_written_over(drive, royal, tmp_path):
    (tmp_path / "other.txt").write_text("king 1.0 0.5\nqueen 1.0 0.4\njack 0.0 1.0\n")
    async with drive(royal, "other.txt", pane="vectors") as user:
        await user.press(*"king", "down", "v", "enter")
        assert user.row("Nearest to king", "other.txt")
        assert "in both top tens: 1" in user.text
        assert Path("other.txt") in user.app.workspace.input_paths


async def test_an_empty_box_is_not_a_search_for_the_space_token(drive):
    Path("a.txt").write_text("aaaa aaaa b c")
    async with drive("a.txt", pane="corpus") as user:
        await user.press("t", "h", "enter", "f5")
        assert "Nearest to a" in user.text
        await user.press("space")
        assert "␣, 3 times" in user.text


async def test_with_no_view_chosen_a_file_shows_its_map(drive, royal):
    async with drive("fruit", royal) as user:
        await user.press("down", *"sjjjj", "enter")
        assert "In fruit" in user.text
        await user.press("s", "G", "enter")
        assert "Map" in user.text
