"""The worked examples in the source are true."""

import doctest
import importlib
import pkgutil

import pytest

import lexiscope

NAMES = [module.name for module in pkgutil.walk_packages(lexiscope.__path__, "lexiscope.")]
EXAMPLES = [
    test
    for name in NAMES
    for test in doctest.DocTestFinder().find(importlib.import_module(name))
    if test.examples
]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda test: test.name)
def test_example(example):
    assert doctest.DocTestRunner().run(example).failed == 0
