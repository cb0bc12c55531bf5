"""The tokens that a Hugging Face file puts round a text: its `post_processor`."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from lexiscope.native.arrays import U32

Part = dict[str, Any]


@dataclass(frozen=True)
class Template:
    """The part is kept as it was read, so that an export keeps its form for pairs of texts too."""

    part: Part | None = None

    @property
    def before(self) -> list[int]:
        return _wrap(self.part)[0]

    @property
    def after(self) -> list[int]:
        return _wrap(self.part)[1]

    def renumbered(self, ids: U32) -> Template:
        part = deepcopy(self.part)
        for holder, index in _id_places(part):
            holder[index] = int(ids[holder[index]])
        return Template(part)

    @property
    def ids(self) -> list[int]:
        """Every id that it names."""
        return [holder[index] for holder, index in _id_places(self.part)]


def _steps(part: Part | None) -> Iterator[Part]:
    if part and part["type"] == "Sequence":
        for inner in part["processors"]:
            yield from _steps(inner)
    elif part and part["type"] in ("RobertaProcessing", "BertProcessing", "TemplateProcessing"):
        yield part
    elif part and part["type"] != "ByteLevel":
        raise NotImplementedError(f"the post_processor {part['type']}")


def _id_places(part: Part | None) -> Iterator[tuple[list[Any], int]]:
    for step in _steps(part):
        if step["type"] == "TemplateProcessing":
            for token in step["special_tokens"].values():
                yield from ((token["ids"], index) for index in range(len(token["ids"])))
        else:
            yield from ((step["cls"], 1), (step["sep"], 1))


def _wrap(part: Part | None) -> tuple[list[int], list[int]]:
    ids: list[Any] = [None]  # None stands for the text
    for step in _steps(part):
        if step["type"] == "TemplateProcessing":
            named, inner, ids = step["special_tokens"], ids, []
            for item in step["single"]:
                ids += inner if "Sequence" in item else named[item["SpecialToken"]["id"]]["ids"]
        else:
            ids = [step["cls"][1], *ids, step["sep"][1]]
    if ids.count(None) != 1:
        raise NotImplementedError("a TemplateProcessing that does not hold the text once")
    return ids[: ids.index(None)], ids[ids.index(None) + 1 :]
