"""Files that earlier versions wrote still open, with the same results."""

import json

import pytest

import lexiscope as lx
from stored_models import FOLDER, MAKERS, results


@pytest.mark.parametrize("name", MAKERS)
def test_a_stored_file_gives_its_recorded_results(name):
    labels, numbers = json.loads((FOLDER / f"{name}.json").read_text())
    found = results(lx.load(FOLDER / f"{name}.lxs"))
    assert found == (labels, pytest.approx(numbers, rel=1e-5))
