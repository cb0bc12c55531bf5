"""The shape of the network, and how it is trained."""

from dataclasses import dataclass

from lexiscope.errors import require

_RANGES = {
    "order": (2, 64),
    "dim": (1, 4096),
    "hidden": (1, 16384),
    "batch": (1, 65536),
    "samples": (1, 10**6),
    "seed": (0, 2**63 - 1),
}


@dataclass(frozen=True)
class NeuralSettings:
    order: int = 5
    """It predicts a token from the order - 1 before it."""
    dim: int = 128
    """Numbers in each token's embedding."""
    hidden: int = 256
    """Units in the hidden layer."""
    dropout: float = 0.2
    """The share of inputs and hidden units silenced at each step, against overfitting."""
    learning_rate: float = 0.003
    """Adam's step size. It halves whenever an epoch fails to help."""
    weight_decay: float = 0.05
    """How fast weights shrink toward zero, in steps of the learning rate."""
    batch: int = 512
    """Tokens in each step."""
    samples: int = 512
    """Tokens that stand in for the whole vocabulary in training. A smaller one is used whole."""
    seed: int = 1
    """With the same --threads, the same seed gives the same model."""

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            require(least <= getattr(self, name) <= most, f"--{name} must be {least} to {most:,}.")
        require(0 <= self.dropout <= 0.9, "--dropout must be from 0 to 0.9.")
        require(0 < self.learning_rate <= 1, "--learning-rate must be above 0 and at most 1.")
        require(0 <= self.weight_decay <= 1, "--weight-decay must be from 0 to 1.")
