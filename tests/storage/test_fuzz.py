"""A file with sound checksums and senseless content gives a result or our own error."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexiscope as lx
from lexiscope.storage.container import write_record
from stored_models import MAKERS, results

NONSENSE = [None, True, -1, 0, 3, 10**30, 0.5, float("nan"), "", "x", [], [1], [[1]], {}, {"x": 1}]


def spoiled_value(value, draw):
    if isinstance(value, dict | list | tuple) and value and draw(st.integers(0, 5)):
        copy = dict(value) if isinstance(value, dict) else list(value)
        key = draw(st.sampled_from(sorted(copy) if isinstance(copy, dict) else range(len(copy))))
        if draw(st.integers(0, 4)):
            copy[key] = spoiled_value(copy[key], draw)
        else:
            del copy[key]
        return copy
    return draw(st.sampled_from(NONSENSE))


def spoiled_array(array, draw):
    how = draw(st.sampled_from(["value", "value", "value", "shorter", "longer", "type"]))
    if how == "value" and array.size:
        copy = array.copy()
        value = np.array(draw(st.sampled_from([-1, 0, 1, 2, 255, 2**31 - 1, -(2**40)])))
        copy.flat[draw(st.integers(0, array.size - 1))] = value.astype(array.dtype)
        return copy
    if how == "type":
        return array.astype(np.float32 if array.dtype != np.float32 else np.int64)
    return array[:-1] if how == "shorter" else np.concatenate([array, array])


def spoiled(record, draw):
    places = [("settings", None)] * 2 + [("arrays", name) for name in sorted(record.arrays)]
    field, name = draw(st.sampled_from(places + [("parts", name) for name in record.parts] * 2))
    if field == "settings":
        return replace(record, settings=spoiled_value(record.settings, draw))
    entries = dict(getattr(record, field))
    if draw(st.integers(0, 19)) == 19:
        del entries[name]
    else:
        entries[name] = (spoiled_array if field == "arrays" else spoiled)(entries[name], draw)
    return replace(record, **{field: entries})


@pytest.fixture(scope="module", params=MAKERS)
def record(request, tmp_path_factory):
    return MAKERS[request.param](tmp_path_factory.mktemp("made")).to_record()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(max_examples=60)
@given(data=st.data())
def test_a_spoiled_record_never_crashes(record, tmp_path, data):
    write_record(tmp_path / "model.lxs", spoiled(record, data.draw))
    try:
        model = lx.load(tmp_path / "model.lxs")
        assert model.describe()
        results(model)
    except lx.LexiscopeError as error:
        assert "\n" not in str(error)  # noqa: PT017 - a result is as good as a refusal
