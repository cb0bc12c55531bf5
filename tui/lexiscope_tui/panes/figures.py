"""How the language panes write a score."""

import math


def figure(value: float, decimals: int = 1) -> str:
    if not math.isfinite(value):
        return "∞"
    return f"{value:.1e}" if value >= 1e7 else f"{abs(value):,.{decimals * (value < 1e4)}f}"


def perplexity(value: float) -> str:
    """Four digits, which is enough to check a sum done by hand: `1.732`, `141.2`."""
    return figure(value, 3 if value < 10 else 2 if value < 100 else 1)


def exact(probability: float) -> str:
    return f"{probability:.4g}".replace("e-0", "e-")


def power_of_ten(exponent: float) -> str:
    """A long sentence's probability is too small for a float."""
    if exponent > -300 or math.isinf(exponent):
        return exact(10**exponent)
    return f"{10 ** (exponent % 1):.3f}e{math.floor(exponent)}"
