"""One model's view of the text: its candidates, the reason for one of them, and its samples."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.containers import Container

import lexiscope as lx
from lexiscope_tui.panes.complete.candidates import Candidates
from lexiscope_tui.panes.complete.samples import Samples
from lexiscope_tui.panes.complete.strategies import Strategy
from lexiscope_tui.panes.figures import perplexity
from lexiscope_tui.panes.why import Why

if TYPE_CHECKING:
    from lexiscope.decode.completion import Completion


class Side(Container):
    completion: Completion | None = None
    label = ""
    """The model's name, where there are two to tell apart."""

    def __init__(self, strategies: Sequence[Strategy], id: str) -> None:
        self.candidates, self.why = Candidates(strategies), Why("Why")
        self.samples = Samples(strategies)
        super().__init__(self.candidates, self.why, self.samples, id=id)

    @property
    def token(self) -> str | None:
        id, distribution = self.candidates.token, self.candidates.distribution
        if id is None or distribution is None:
            return None
        return distribution.model.vocabulary.texts([id])[0]

    def complete(self, model: lx.LanguageModel, text: str) -> Completion:
        self.completion = lx.complete(model, text)
        self.candidates.show_distribution(self.completion.distribution)
        return self.completion

    def follow(self, token: str | None) -> None:
        """Go to the token that is chosen on the other side, if it is a candidate here too."""
        assert self.completion
        tokens = self.completion.distribution.model.vocabulary.texts(self.candidates.ids)
        self.candidates.move_to(tokens.index(token) if token in tokens else 0)

    def explain(self) -> None:
        assert self.completion
        distribution, token = self.completion.distribution, self.candidates.token
        if token is None:
            self.candidates.set_title(self.label or "Next token")
            self.why.explain(None)
            return
        explanation = distribution.model.explain_id(distribution.history, token)
        self.why.explain(explanation)
        begun = f" that begins “{self.completion.partial}”" if self.completion.partial else ""
        matched = f" · matched a {explanation.matched}-gram" if explanation.matched else ""
        if self.label:
            self.candidates.set_title(self.label)
        else:
            doubt = f"entropy {distribution.entropy:.1f} bits"
            choices = "" if begun else f" · perplexity {perplexity(distribution.perplexity)}"
            self.candidates.set_title(f"Next token{begun}", doubt + choices + matched)
