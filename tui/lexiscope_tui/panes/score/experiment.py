"""The models that the pane trains on one part of the corpus and tests on another. For jobs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

import lexiscope as lx
from lexiscope.progress import Progress
from lexiscope.storage.model import Model
from lexiscope.storage.model_cache import model_digest
from lexiscope_tui.caching import trained
from lexiscope_tui.open_text import OpenText, warm
from lexiscope_tui.panes.language import NGRAM_KERNELS, language_model
from lexiscope_tui.panes.recipe import Recipe
from lexiscope_tui.workspace import Commands, InUse

if TYPE_CHECKING:
    from lexiscope.language.comparison import ModelFit
    from lexiscope.neural.training import Epoch
    from lexiscope.tokenize.tokenized import TokenizedCorpus

SEED, ORDER = 1, 5
TRAIN, VALID, TEST = (f"parts/{name}.txt" for name in ("train", "valid", "test"))
# A network is slow to score, so a larger corpus gives up a smaller share: (up to bytes, share).
_SHARES = ((2e6, 0.1), (3e7, 0.02), (float("inf"), 0.005))


@dataclass(frozen=True, eq=False)
class Result:
    used: InUse
    fit: ModelFit
    method: str = ""
    """The smoothing, if it is an n-gram model."""

    @property
    def model(self) -> lx.LanguageModel:
        return language_model(self.used)


@dataclass(frozen=True, eq=False)
class Experiment:
    text: OpenText

    def size(self, progress: Progress) -> int:
        return sum(file.size for file in self.text.corpus(progress).files)

    def share(self, progress: Progress) -> float:
        """How much is kept for validation, and as much again for the test."""
        return next(share for most, share in _SHARES if self.size(progress) <= most)

    def counted_models(self, progress: Progress) -> Iterator[Result]:
        from lexiscope.ngram.smoothing.settings import METHOD_NAMES
        from lexiscope.ngram.sweep import sweep

        counted = cast("lx.NgramModel", self._counted(progress).model)
        for trial in sweep(counted, self._split(progress), METHOD_NAMES[::-1], progress):
            assert trial.model.smoothing
            # A fresh one, since each that has been used holds on to tables of its own.
            model = counted.smoothed(trial.model.smoothing, trial.order)
            yield Result(self._ngram(model, progress), trial.fit, trial.method)
        yield self._mixed("kneser-ney + cache", [], progress)

    def neural_models(
        self, settings: dict[str, Any], on_epoch: Callable[[Epoch], None], progress: Progress
    ) -> Iterator[Result]:
        """The network, and then its mixture with the n-gram model."""

        def train() -> lx.NeuralModel:
            tokens, valid = self._tokens(progress), self._split(progress).valid
            return lx.NeuralModel.train(
                tokens, valid=valid, progress=progress, on_epoch=on_epoch, **settings
            )

        warm(progress, "lexiscope.neural")
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
        command = ["train", "neural", TRAIN, *self.text.tokenizer_arguments, "--valid", VALID]
        used = self._trained([[*command, *flags, "-o", "neural.lxs"]], train, progress)
        yield self._tested(used.model.label, used, progress)
        yield self._mixed("kneser-ney + neural", [used], progress)

    def _mixed(self, name: str, others: list[InUse], progress: Progress) -> Result:
        """Kneser-Ney with the others, or else with a cache. The test part chooses nothing."""
        counted = cast("lx.NgramModel", self._counted(progress).model)
        parts = [self._ngram(counted, progress), *others]

        def tune() -> lx.Mixture:
            mixture = lx.Mixture([language_model(part) for part in parts], cache=not others)
            return mixture.tuned(self._split(progress).valid, progress=progress)

        trainings = [part.commands[-1] for part in parts]
        flags = ["--cache"] * (not others) + ["--tune", VALID, "-o", "mixed.lxs"]
        mix = ["mix", *(command[-1] for command in trainings), *flags]
        # Training is not the same each time, so a mixture belongs to one network's very weights.
        networks = [model_digest(other.model) for other in others]
        return self._tested(
            name, self._trained([*trainings, mix], tune, progress, networks), progress
        )

    def _tested(self, name: str, used: InUse, progress: Progress) -> Result:
        test = self._split(progress).test
        [fit] = lx.compare_models({name: language_model(used)}, test, progress=progress)
        return Result(used, fit)

    def _ngram(self, model: lx.NgramModel, progress: Progress) -> InUse:
        recipe = Recipe.of(model)
        assert recipe
        tuning = ["--valid", VALID] * bool(recipe.lambdas)
        flags = [*self.text.tokenizer_arguments, *replace(recipe, lambdas=None).arguments, *tuning]
        counted = self._counted(progress)
        command = ["train", "ngram", TRAIN, *flags, "-o", recipe.file]
        return counted.derived(model, [*counted.commands, command])

    def _trained(
        self, commands: Commands, train: Callable[[], Model], progress: Progress, *more: object
    ) -> InUse:
        """The commands that follow the split hold every setting, so they name it in the cache."""
        share = self.share(progress)
        flags = ["--valid", str(share), "--test", str(share), "--seed", str(SEED), "-o", "parts"]
        split = ["split", *self.text.arguments, *flags]
        used = trained(self.text, [flags, commands, *more], train, progress, [split, *commands])
        return replace(used, part=f"{1 - 2 * share:.0%}")

    def _split(self, progress: Progress) -> lx.Split:
        def deal() -> lx.Split:
            share = self.share(progress)
            warm(progress, *self.text.kernel_modules)
            return lx.Split.of(
                self.text.corpus(progress), valid=share, test=share, seed=SEED, progress=progress
            )

        return self.text.once("split", deal, progress)

    def _tokens(self, progress: Progress) -> TokenizedCorpus:
        def tokenize() -> TokenizedCorpus:
            train = self._split(progress).train
            return lx.tokenize_corpus(train, self.text.tokenizer, progress=progress)

        return self.text.once("training tokens", tokenize, progress)

    def _counted(self, progress: Progress) -> InUse:
        def count() -> lx.NgramModel:
            return lx.NgramModel.train(self._tokens(progress), ORDER, progress=progress)

        def make() -> InUse:
            warm(progress, *NGRAM_KERNELS, "lexiscope.mixture", "lexiscope.language")
            return self._trained([], count, progress, "counts", ORDER)

        return self.text.once("training counts", make, progress)
