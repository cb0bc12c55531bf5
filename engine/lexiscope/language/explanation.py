"""The arithmetic behind a probability, as data."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Step:
    """One source of probability: an n-gram order, the uniform floor, a model in a mixture."""

    name: str
    share: float
    """What it adds to the final probability. The shares of all steps sum to that."""
    formula: str
    """Its arithmetic, with the numbers in."""
    order: int = 0
    context: tuple[str, ...] = ()
    facts: dict[str, float] = field(default_factory=dict)
    """The numbers by name. An n-gram order has `own`, the probability that it gives by itself,
    and `weight`, by which it multiplies the orders below."""


@dataclass(frozen=True)
class Explanation:
    token: str
    context: tuple[str, ...]
    prob: float
    steps: list[Step]
    """From the longest context down."""
    rule: str = ""
    """The method's formula in symbols."""
    matched: int = 0
    """The length of the longest n-gram, ending in the token, that the model holds."""
    vocabulary_size: int = 0
    members: tuple[str, ...] = ()
    """Everything that can be predicted, if that is few enough to list."""

    def lines(self) -> list[str]:
        given = f" | {' '.join(self.context)}" if self.context else ""
        lines = [f"P({self.token}{given}) = {self.prob:.6g}"]
        lines += [f"{step.name}: {step.formula}  → {step.share:.6g}" for step in self.steps]
        if self.members:
            lines.append(f"V = {self.vocabulary_size}: {' '.join(self.members)}")
        return lines
