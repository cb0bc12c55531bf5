"""Rows reach a pipe, a JSON reader and a terminal whole, and as text."""

import json
import math
import sys

import numpy as np

from lexiscope_tui.cli.output import print_rows

AWKWARD = 'a\u2028b\x85c\x9b31m\u202e\x1b[2J\\"中\n'


def test_json_reads_back_and_has_nothing_to_split_at_or_obey(capsysbinary):
    row = [AWKWARD, math.inf, [np.float64(0.1), -math.inf], np.int64(7), "caf\udce9.lxs"]
    print_rows("abcde", [row], as_json=True)
    (line,) = capsysbinary.readouterr().out.decode().splitlines()
    assert line.isprintable()
    assert list(json.loads(line).values()) == [AWKWARD, None, [0.1, None], 7, "caf\\udce9.lxs"]


def test_a_header_folds_to_fit_the_terminal(capsysbinary, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "20")
    print_rows(["name", "bits_per_byte", "unknown_rate"], [("a", 1.5, 0)], as_json=False)
    assert capsysbinary.readouterr().out.decode().splitlines() == [
        "      bits_per  unknown",
        "name      byte     rate",
        "────  ────────  ───────",
        "a          1.5        0",
    ]


def test_a_long_text_is_cut_to_fit_the_terminal(capsysbinary, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "25")
    print_rows(["n", "text"], [(1, "語" * 40), (2, "short")], as_json=False)
    lines = capsysbinary.readouterr().out.decode().splitlines()
    assert lines[1:] == ["─  " + "─" * 22, "1  " + "語" * 10 + " …", "2  short"]


def test_a_summary_wraps_within_its_column(capsysbinary, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "25")
    print_rows(["n", "summary"], [(1, "Three sentences for counting bigrams")], as_json=False)
    lines = capsysbinary.readouterr().out.decode().splitlines()
    assert lines[2:] == ["1  Three sentences for", "   counting bigrams"]
