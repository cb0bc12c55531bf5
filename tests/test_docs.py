"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(name, language):
    text = (ROOT / "docs" / name).read_text(encoding="utf-8")
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def test_the_python_tour(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks("python.md", "python")), names)
    assert names["mixed"].cache


@pytest.mark.parametrize("name", ["corpora.md", "language-models.md"])
def test_the_commands(cli, name):
    lines = "".join(blocks(name, "sh")).splitlines()
    assert lines
    for line in lines:
        piped, _, command = line.partition("lexiscope ")
        run = cli(*shlex.split(command), stdin=" ".join(shlex.split(piped)[1:-1]))
        assert run.status == 0, (line, run.err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
