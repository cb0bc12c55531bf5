import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info

from lexiscope.corpus.spans import Spans
from lexiscope.native.cache import kernel_folder, user_cache
from lexiscope.native.decimals import parse_numbers
from lexiscope.native.threads import in_order, one_blas_thread

WARM_UP = """
import sys
from lexiscope.native.warmup import warm_up
warm_up("lexiscope.language.stream")
assert "numba" not in sys.modules
from lexiscope.language.stream import _lay_out
print(sum(_lay_out.compile().stats.cache_hits.values()))
"""

LOAD_ALL = """
import sys
from lexiscope.native.warmup import kernels_in, warm_up
warm_up("lexiscope")
misses = sum(len(kernel.compile().stats.cache_misses) for kernel in kernels_in("lexiscope"))
print(misses, "numba.np.linalg" in sys.modules)

import numba, numpy
print(numba.njit(lambda n: numpy.arange(n).sum())(5))
"""


def start(code, cache):
    environment = {**os.environ, "LEXISCOPE_CACHE": str(cache)}
    return subprocess.Popen([sys.executable, "-c", code], env=environment, stdout=subprocess.PIPE)


def test_two_first_runs_at_once_fill_the_cache_from_children(tmp_path):
    runs = [start(WARM_UP, tmp_path) for _ in range(2)]
    assert [run.communicate()[0].strip() for run in runs] == [b"1", b"1"]


def test_every_cached_kernel_loads_without_the_compiler_and_the_users_own_still_compile():
    assert start(LOAD_ALL, user_cache()).communicate()[0].split() == [b"0", b"False", b"10"]


def test_kernels_run_where_nothing_can_be_cached(tmp_path):
    (tmp_path / "a-file").touch()
    assert start(WARM_UP, tmp_path / "a-file" / "cache").communicate()[0].strip() == b"0"


def test_a_kernel_whose_file_is_cut_short_is_compiled_again(tmp_path):
    compile_one = "from lexiscope.ngram.trie import _ascends; _ascends.compile()"
    start(compile_one, tmp_path).communicate()
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    with start(compile_one, tmp_path) as run:
        assert run.wait() == 0
    assert index.stat().st_size


def test_kernels_long_unused_are_deleted(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXISCOPE_CACHE", str(tmp_path))
    old, recent, other = (tmp_path / "kernels" / name for name in ("a" * 16, "b" * 16, "notes"))
    for folder in (old, recent, other):
        folder.mkdir(parents=True)
    for folder in (old, other):
        os.utime(folder, (0, 0))
    own = kernel_folder.__wrapped__()
    assert set(own.parent.iterdir()) == {own, recent, other}


def test_threads_keep_the_order_and_read_only_a_little_ahead():
    taken = []
    results = in_order(lambda item: -item, (taken.append(i) or i for i in range(1000)), 3)
    assert [next(results) for _ in range(5)] == [0, -1, -2, -3, -4]
    assert len(taken) < 20


@given(
    st.from_regex(r"[-+]?([0-9]{1,30}|[0-9]{0,30}\.[0-9]{1,30})(e-?[0-9]{1,2})?", fullmatch=True)
)
def test_a_run_of_digits_of_any_length_stops_at_the_end_of_its_field(text):
    parsed, _ = parse_numbers(Spans.of([text.encode(), b"12345678"]))
    assert parsed == pytest.approx(float(text), rel=1e-14, abs=0)


@given(st.floats(-1e30, 1e30), st.sampled_from(["r", ".3f", ".25f", "+.6E", "g"]))
def test_numbers_parse_as_python_parses_them(value, style):
    text = repr(value) if style == "r" else format(value, style)
    (parsed,) = parse_numbers(Spans.of([text.encode()]))
    assert parsed == pytest.approx(float(text), rel=1e-14, abs=1e-250)


@pytest.mark.parametrize(
    "text",
    ["", "-", ".", "1e", "1e+", "e5", "1.2.3", "1,5", "--1", "0x1", "é", "1.5:", "1.2345678J"],
)
def test_what_is_no_number_parses_as_nan(text):
    assert math.isnan(parse_numbers(Spans.of([text.encode(), b"5"]))[0])


def test_any_thread_can_limit_blas_after_another_has():
    def limited():
        with one_blas_thread():
            return [
                each["num_threads"] for each in threadpool_info() if "numpy" in each["filepath"]
            ]

    before = threadpool_info()
    with ThreadPoolExecutor(1) as pool:
        assert limited() == pool.submit(limited).result() == limited()
    assert threadpool_info() == before
