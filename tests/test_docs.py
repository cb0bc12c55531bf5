"""The manual's examples run, its reference is true, and its links lead somewhere."""

import inspect
import re
import shlex
from functools import reduce
from pathlib import Path

import pytest

import lexiscope as lx
from lexiscope_tui.cli.registry import NAMES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# What is fetched, or needs a cluster's queue. The tests of downloads and clusters stand in.
OUT_OF_REACH = re.compile(r"wordsim353|analogies|sst2|openai-community|cc\.en|SLURM")


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text_of(page))


def commands(page):
    lines = "".join(blocks(page, "sh")).replace(" && ", "\n").splitlines()
    runnable = re.compile(rf'(echo ".*" \| )?lexiscope ({"|".join(NAMES)}) ')
    return [line for line in lines if runnable.match(line) and not OUT_OF_REACH.search(line)]


def programs(page):
    return [block for block in blocks(page, "python") if not OUT_OF_REACH.search(block)]


def pages_with(examples):
    return pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda p: p.name)


@pages_with(commands)
def test_the_commands(cli, notes, page):
    for line in commands(page):
        piped, _, command = line.partition("lexiscope ")
        run = cli(*shlex.split(command, comments=True), stdin=" ".join(shlex.split(piped)[1:-1]))
        assert run.status == 0, (line, run.err)


@pages_with(programs)
def test_the_programs(notes, page):
    exec("\n".join(programs(page)), {})  # they make assertions of their own


def test_the_reference_has_every_public_name_and_no_call_that_is_not_there():
    page = text_of(ROOT / "docs" / "python.md")
    spans = re.findall(r"`(\w+(?:\.\w+)?)(?:\((.*?)\))?`", page)
    assert set(lx.__all__) <= {name.split(".")[0] for name, _ in spans}
    for name, arguments in spans:
        if name.split(".")[0] in lx.__all__:
            found = reduce(getattr, name.split("."), lx)
            positional, _, by_name = arguments.partition("*")
            for argument in re.findall(r"\w+", positional + by_name):
                parameter = inspect.signature(found).parameters[argument]
                named = argument in re.findall(r"\w+", by_name)
                assert (parameter.kind == parameter.KEYWORD_ONLY) == named, (name, argument)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, _, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(#([^)]*))?\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text_of(linked).lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
