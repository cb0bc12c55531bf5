"""Each command's help, the example in it, and completion in real shells."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from lexiscope_tui.cli.registry import COMMANDS, NAMES, TRAINERS

EVERY = [*(f"train {name}" for name in TRAINERS), *NAMES[1:]]


def test_every_help_has_an_example_that_runs(cli, notes, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    for name in EVERY:
        (example,) = re.findall(r"Example: lexiscope ([^>\n]+)", cli(*name.split(), "--help").out)
        assert example.startswith(name)
        run = cli(*shlex.split(example))
        assert run.status == 0, (example, run.err)
        assert run.data or "Saved" in run.err, example


def test_the_manual_lists_every_command():
    page = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    usages = [usage for group in COMMANDS.values() for usage in group]
    assert [usage for usage in usages if f"`{usage}`" not in page] == []


@pytest.mark.parametrize("name", ["./fruit", "none", "1"])
def test_a_file_name_arrives_as_it_was_typed(cli, name):
    Path(name).write_text("one two three\n")
    assert cli("stats", name, "--json").rows[0]["tokens"] == 3
    trained = cli("train", "ngram", "gustave", "-o", "m.lxs", "--tokenizer", name)
    assert "is not a model file" in trained.error


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train ngram fruit", "for --output. Usage: lexiscope train ngram CORPUS... -o OUT"),
        ("search fruit", "Too few arguments. Usage: lexiscope search CORPUS... PHRASE"),
        ("search fruit I love", "I does not exist. Check the path. Put a phrase in quotes."),
        ("next m.lxs I love apples", "Too many arguments: love apples. Put text with spaces in"),
        ("bpe fruit", "Did you mean train bpe?"),
        ("help", "Did you mean --help?"),
        ("train ngram fruit -o m.lxs --tokenizer bpe", "no tokenizer bpe. Give words, whitespace"),
    ],
)
def test_a_slip_on_the_command_line_is_put_right(cli, line, message):
    assert message in cli(*line.split()).error


def test_an_unknown_command_is_a_wrong_command_line(cli):
    run = cli("frobnicate")
    assert run.status == 2
    assert "frobnicate is no file and no command" in run.err


def test_a_model_given_for_a_corpus_is_pointed_out(cli):
    cli("train", "bpe", "fruit", "-o", "tokenizer.json")
    assert "looks like a model's file" in cli("stats", "tokenizer.json").err


ASK = {
    "bash": """source ./script; COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        COMP_LINE="{line}"; COMP_POINT=${{#COMP_LINE}}; _lexiscope; echo "${{COMPREPLY[@]}}" """,
    "fish": "source ./script; complete -C '{line}'",
}


@pytest.mark.parametrize("shell", ASK)
def test_completion(cli, shell):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    Path("script").write_bytes(cli("completion", shell).data)
    Path("model.lxs").touch()
    for line, expected in {
        "lexiscope perp": "perplexity",
        "lexiscope train ng": "ngram",
        "lexiscope train ngram --smoo": "--smoothing",
        "lexiscope train ngram --smoothing kne": "kneser-ney",
        "lexiscope next mod": "model.lxs",
        "lexiscope train ngram sotu -o mod": "model.lxs",
        "lexiscope mod": "model.lxs",
    }.items():
        asked = [shell, "-c", ASK[shell].format(line=line)]
        assert expected in subprocess.run(asked, capture_output=True, text=True).stdout.split(), (
            line
        )


@pytest.mark.skipif(not shutil.which("zsh"), reason="needs zsh")
def test_zsh_is_given_a_function_that_exists(cli):
    Path("script").write_bytes(cli("completion", "zsh").data)
    asked = "autoload compinit; compinit -uD; source ./script; whence -w $_comps[lexiscope]"
    assert subprocess.check_output(["zsh", "-fc", asked]).endswith(b": function\n")
