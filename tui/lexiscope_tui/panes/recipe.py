"""The settings of an n-gram model: as keys step through them, in a form, and as a command.

The first paint waits for this module, so it imports the engine only where it uses it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

import lexiscope as lx
from lexiscope.errors import SettingError, require
from lexiscope.progress import Progress
from lexiscope_tui.caching import trained
from lexiscope_tui.open_text import OpenText
from lexiscope_tui.workspace import InUse

if TYPE_CHECKING:
    from lexiscope.ngram.smoothing.settings import MethodName
    from lexiscope_tui.dialogs.form import Answers, Setting

_COUNTED_AT_LEAST = 5
_ALPHAS = (0.0001, 0.001, 0.01, 0.05, 0.1, 0.2, 0.4, 0.5, 1.0, 2.0, 5.0, 10.0)


def stepped(ladder: Sequence[float], value: float, step: int) -> float:
    """The next rung above or below a value, or the value itself at the ladder's end."""
    if step > 0:
        return min((rung for rung in ladder if rung > value), default=value)
    return max((rung for rung in ladder if rung < value), default=value)


@dataclass(frozen=True)
class Recipe:
    order: int = 5
    method: MethodName = "kneser-ney"
    alpha: float | None = None
    lambdas: tuple[float, ...] | None = None
    closed: bool = False
    boundaries: bool = True
    min_count: int = 1

    @classmethod
    def first_for(cls, text: OpenText, given: dict[str, Any] | None = None) -> Recipe:
        """Unless settings are `given`, a lesson starts as its lecture does: unsmoothed bigrams."""
        if given:
            weights = given.get("lambdas")
            return replace(cls(**given), lambdas=tuple(weights) if weights else None)
        return cls(2, "mle") if text.is_lesson else cls()

    @classmethod
    def of(cls, model: lx.LanguageModel) -> Recipe | None:
        if not isinstance(model, lx.NgramModel) or not (s := model.smoothing):
            return None
        counting = model.boundaries, model.origin.get("min_count", 1)
        return cls(model.order, s.method, s.alpha, s.lambdas, s.closed_vocabulary, *counting)

    @property
    def smoothing(self) -> lx.Smoothing:
        return lx.Smoothing(self.method, self.alpha, self.lambdas, self.closed)

    @property
    def alpha_in_force(self) -> float | None:
        """None if the method has no α."""
        from lexiscope.ngram.smoothing.settings import USUAL_ALPHA

        return self.alpha or USUAL_ALPHA.get(self.method)

    def with_method(self, method: MethodName) -> Recipe:
        return (
            self
            if method == self.method
            else replace(self, method=method, alpha=None, lambdas=None)
        )

    def next_method(self, step: int) -> Recipe:
        from lexiscope.ngram.smoothing.settings import METHOD_NAMES

        index = METHOD_NAMES.index(self.method) + step
        return self.with_method(METHOD_NAMES[index % len(METHOD_NAMES)])

    def next_alpha(self, step: int) -> Recipe:
        assert self.alpha_in_force
        return replace(self, alpha=stepped(_ALPHAS, self.alpha_in_force, step))

    def check(self) -> None:
        from lexiscope.ngram.trie import MAX_ORDER

        require(1 <= self.order <= MAX_ORDER, f"The order must be from 1 to {MAX_ORDER}.")
        require(self.min_count >= 1, "The minimum count must be at least 1.")
        self.smoothing.check_order(self.order)

    def suits(self, used: InUse | None) -> bool:
        """Whether that model's counts will do."""
        model = used and used.model
        if not isinstance(model, lx.NgramModel) or not (made := Recipe.of(model)):
            return False
        same_counts = (made.boundaries, made.min_count) == (self.boundaries, self.min_count)
        return same_counts and self.order <= model.trie.order

    def make(self, text: OpenText, current: InUse | None, progress: Progress) -> InUse:
        if not (current and self.suits(current)):
            current = self._count(text, progress)
        model = cast("lx.NgramModel", current.model).smoothed(self.smoothing, self.order)
        for note in model.estimator.notes():
            progress.note(note)
        command = ["train", "ngram", *text.arguments, *text.tokenizer_arguments, *self.arguments]
        of_the_corpus = not (current.path or current.part)
        return current.derived(model, [[*command, "-o", self.file]] * of_the_corpus)

    def _count(self, text: OpenText, progress: Progress) -> InUse:
        # A lesson is counted beyond its order at no cost, so that raising it is instant.
        order = max(self.order, _COUNTED_AT_LEAST if text.is_lesson else 1)

        def count() -> lx.NgramModel:
            return lx.NgramModel.train(
                text.tokenized(progress) if self.min_count == 1 else text.corpus(progress),
                order,
                "mle",
                boundaries=self.boundaries,
                tokenizer=text.tokenizer,
                min_count=self.min_count,
                progress=progress,
            )

        return trained(text, ["counts", order, self.boundaries, self.min_count], count, progress)

    @property
    def file(self) -> str:
        return f"{self.order}gram-{self.method}.lxs"

    @property
    def arguments(self) -> list[str]:
        flags = ["--order", str(self.order), "--smoothing", self.method]
        flags += ["--alpha", str(self.alpha)] * bool(self.alpha)
        flags += ["--lambdas", self._lambdas_text] * bool(self.lambdas)
        flags += ["--min-count", str(self.min_count)] * (self.min_count > 1)
        flags += ["--closed-vocabulary"] * self.closed
        return flags + ["--no-boundaries"] * (not self.boundaries)

    def settings(self, from_file: bool) -> list[Setting]:
        from lexiscope.ngram.smoothing.settings import METHOD_NAMES
        from lexiscope_tui.dialogs.form import Setting

        counts = Setting("counts", "Counts from", "the file", choices=("the file", "the corpus"))
        return [
            Setting("order", "Order", self.order, "The n of the longest n-grams."),
            Setting("method", "Smoothing", self.method, choices=METHOD_NAMES),
            Setting(
                "alpha",
                "α",
                str(self.alpha or ""),
                "What laplace adds to each count (1), or the factor of stupid-backoff (0.4).",
            ),
            Setting(
                "lambdas",
                "Weights λ",
                self._lambdas_text,
                "For interpolation, highest order first, as in 0.6,0.3,0.1. Equal if left empty.",
            ),
            Setting("min_count", "Minimum count", self.min_count, "Rarer tokens become <unk>."),
            Setting(
                "vocabulary",
                "Vocabulary",
                "closed" if self.closed else "open",
                "An open one includes <unk>. Textbook examples often take a closed one.",
                ("open", "closed"),
            ),
            Setting(
                "boundaries",
                "<s> and </s>",
                "yes" if self.boundaries else "no",
                "Whether the start and the end of each sequence are marked and counted.",
                ("yes", "no"),
            ),
            *[counts] * from_file,
        ]

    @classmethod
    def from_answers(cls, answers: Answers) -> Recipe:
        """α and λ are ignored where the method has no use for them."""
        method, alpha, lambdas = answers["method"], answers["alpha"], answers["lambdas"]
        try:
            weights = tuple(map(float, lambdas.replace(",", " ").split()))
            return cls(
                answers["order"],
                method,
                float(alpha) if alpha.strip() and cls(method=method).alpha_in_force else None,
                weights if weights and method == "interpolation" else None,
                answers["vocabulary"] == "closed",
                answers["boundaries"] == "yes",
                answers["min_count"],
            )
        except ValueError:
            raise SettingError("α is a number such as 0.5, and λ a list such as 0.7,0.3.") from None

    @property
    def _lambdas_text(self) -> str:
        return ",".join(map(str, self.lambdas or ()))
