"""Which method to smooth by, and its parameters."""

from dataclasses import dataclass
from typing import Literal, get_args

from lexiscope.errors import require
from lexiscope.language.weights import check_weights

MethodName = Literal[
    "mle", "laplace", "interpolation", "katz", "stupid-backoff", "witten-bell", "kneser-ney"
]
METHOD_NAMES: tuple[MethodName, ...] = get_args(MethodName)
USUAL_ALPHA = {"laplace": 1.0, "stupid-backoff": 0.4}
"""For the methods that have one."""


@dataclass(frozen=True)
class Smoothing:
    method: MethodName = "kneser-ney"
    alpha: float | None = None
    """What `laplace` adds to each count (1), or `stupid-backoff`'s factor (0.4)."""
    lambdas: tuple[float, ...] | None = None
    """The weights of `interpolation`, highest order first. Equal if not given."""
    closed_vocabulary: bool = False
    """Leave out of V whatever training never saw, `<unk>` included, as textbooks often do."""

    def __post_init__(self) -> None:
        methods = ", ".join(METHOD_NAMES)
        require(self.method in METHOD_NAMES, f"--smoothing must be one of {methods}.")
        if self.alpha is not None:
            takes_alpha = self.method in USUAL_ALPHA
            require(takes_alpha, "--alpha goes with --smoothing laplace or stupid-backoff.")
            require(1e-12 <= self.alpha <= 1e12, "--alpha must be from 1e-12 to 1e12.")
        if self.lambdas is not None:
            object.__setattr__(self, "lambdas", tuple(self.lambdas))
            require(
                self.method == "interpolation", "--lambdas goes with --smoothing interpolation."
            )
            check_weights(self.lambdas, "--lambdas")

    def check_order(self, order: int) -> None:
        require(
            self.lambdas is None or len(self.lambdas) == order,
            f"--lambdas needs {order} weights for order {order}, highest order first.",
        )
