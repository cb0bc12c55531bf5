"""A model taken apart into plain settings and arrays, on its way to or from a file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from lexiscope.errors import InputError

_Element = TypeVar("_Element", bound=np.generic)


@dataclass(frozen=True)
class Record:
    """`settings` must suit JSON. `parts` nests other records, such as a model's tokenizer."""

    kind: str
    settings: dict[str, Any] = field(default_factory=dict)
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    parts: dict[str, Record] = field(default_factory=dict)
    source: str = "The model"

    def array(self, name: str, element: type[_Element], *shape: int | None) -> NDArray[_Element]:
        """An array, checked against its type and shape. None, the default, is any length."""
        self.check(name in self.arrays, f"it has no {name}")
        array = self.arrays[name]
        shape = shape or (None,)
        fits = array.ndim == len(shape) and all(
            wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
        )
        self.check(array.dtype == element and fits, f"{name} has the wrong type or size")
        return array

    def check(self, condition: object, fault: str) -> None:
        """Kernels trust their arrays, so whatever they rely on is checked through this."""
        if not condition:
            raise damaged(self.source, fault)

    def __reduce__(self) -> tuple[Any, ...]:
        """Arrays that lie in a file are checked, and leave it."""
        return Record, (self.kind, self.settings, {**self.arrays}, self.parts, self.source)


def damaged(source: str, fault: str) -> InputError:
    return InputError(f"{source} is damaged: {fault}. Copy it again, or train it anew.")
