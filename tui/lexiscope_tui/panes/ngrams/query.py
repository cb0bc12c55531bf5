"""What the user has asked of the n-gram table."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

import lexiscope as lx
from lexiscope.errors import require
from lexiscope.language.markers import exact_phrase, parse_pattern
from lexiscope.ngram.rows import Sort
from lexiscope.progress import Progress

SORTS: dict[Sort, tuple[str, str]] = {
    "count": ("count", "the commonest first"),
    "prob": ("probability", "the surest predictions first"),
    "context": ("context", "n-grams that begin alike stay together"),
    "association": ("association", "collocations, by log-likelihood ratio G²"),
    "pmi": ("PMI", "collocations that seldom part; best with a filter such as >20"),
}
COLLOCATIONS = ("association", "pmi")

_BOUND = re.compile(r"(?:^| )(>=|<=|>|<|=)(\d{1,15})(?= |$)")


@dataclass(frozen=True)
class Query:
    text: str = ""
    """Tokens, `*` for any token, and bounds on the count such as `>100`."""
    order: int = 2
    """The least: a longer pattern raises it."""
    sort: Sort = "count"
    reverse: bool = False
    unseen: bool = False

    @property
    def pattern(self) -> str:
        return _BOUND.sub("", self.text).strip(" ")

    @property
    def bounds(self) -> tuple[int, int | None]:
        least, most = 1, None
        for sign, digits in _BOUND.findall(self.text):
            if sign[0] != "<":
                least = int(digits) + (sign == ">")
            if sign[0] != ">":
                most = int(digits) - (sign == "<")
        return least, most

    def options(self, model: lx.NgramModel) -> dict[str, Any]:
        """The arguments of `NgramTable`, which are also the flags of `lexiscope ngrams`."""
        wanted = parse_pattern(model.tokenizer, self.pattern)
        if wanted[-1:] == [model.start_id]:  # it is never predicted, so it can only be context
            wanted.append(None)
        require(
            len(wanted) <= model.order,
            f"That is {len(wanted)} tokens, and the model's order is {model.order}. "
            "Shorten it, or raise the order with n.",
        )
        order = min(max(self.order, len(wanted)), model.order)
        least, most = self.bounds
        whole_context = len(wanted) >= order - 1 and None not in wanted[: order - 1]
        spelled_out = len(wanted) == order and None not in wanted
        return {
            "order": order,
            "pattern": self.pattern,
            "min_count": least,
            "max_count": most,
            "unseen": whole_context and (least, most) == (1, None) and (self.unseen or spelled_out),
            "sort": "count" if self.sort in COLLOCATIONS and order != 2 else self.sort,
            "reverse": self.reverse,
        }

    def table(self, model: lx.NgramModel, progress: Progress) -> lx.NgramTable:
        return lx.NgramTable(model, **self.options(model), progress=progress)

    def arguments(self, model: lx.NgramModel) -> list[str]:
        flags = {name.replace("_", "-"): value for name, value in self.options(model).items()}
        return [
            f"--{name}" if value is True else f"--{name}={value}"
            for name, value in flags.items()
            if value not in (None, "") and value is not False and (name, value) != ("min-count", 1)
        ]

    def lengthened(self, model: lx.NgramModel, step: int) -> Query:
        """Longer or shorter n-grams. A pattern that is then too long loses its end."""
        spelled = len(parse_pattern(model.tokenizer, self.pattern))
        order = max(min(max(self.order, spelled), model.order) + step, 1)
        require(order <= model.order, f"The model's order is {model.order}. Press n to raise it.")
        if spelled <= order:
            return replace(self, order=order)
        bounds = (sign + digits for sign, digits in _BOUND.findall(self.text))
        return replace(self, order=order, text=" ".join([*self.pattern.split()[:order], *bounds]))

    def sorted_by(self, sort: Sort) -> Query:
        order = 2 if sort in COLLOCATIONS else self.order
        return replace(self, sort=sort, order=order, reverse=False)

    def after(self, phrase: str) -> Query:
        """What follows a phrase."""
        return replace(self, text=f"{phrase} *", order=1, sort="count", reverse=False)


def pattern_of(model: lx.NgramModel, ids: list[int]) -> str:
    """A filter for just these ids: their plain text, where that reads back as them."""
    plain = phrase_of(model, ids)
    reads_back = parse_pattern(model.tokenizer, Query(plain).pattern) == ids
    return plain if reads_back else exact_phrase(model.tokenizer, ids)


def phrase_of(model: lx.NgramModel, ids: list[int]) -> str:
    """Ids as text to read or copy."""
    if not model.tokenizer.keeps_spacing:
        return " ".join(model.vocabulary.texts(ids))
    inner = model.tokenizer.decode([id for id in ids if id < model.end_id])
    marked = ["<s>"] * (model.start_id in ids) + [inner] + ["</s>"] * (model.end_id in ids)
    return " ".join(filter(None, marked))
