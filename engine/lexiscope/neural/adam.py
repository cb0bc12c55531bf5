"""Adam with weight decay. A step touches only the rows that the batch did, so its cost does not
grow with the vocabulary."""

from collections.abc import Iterable

import numpy as np

from lexiscope.native.arrays import I64, Flags, Matrix, Out
from lexiscope.native.jit import kernel
from lexiscope.neural.network import Change, Network

_MEAN_MEMORY, _SQUARE_MEMORY, _EPSILON = 0.9, 0.999, 1e-8


class Adam:
    """Each weight moves by its gradient's running mean over the root of its running square."""

    def __init__(self, network: Network) -> None:
        self.steps = 0
        self.means, self.squares, self._gradient = (
            Network(*map(np.zeros_like, network)) for _ in range(3)
        )
        self._touched = [np.zeros(len(weights), np.bool_) for weights in network]

    def step(self, network: Network, changes: Iterable[Change], rate: float, decay: float) -> None:
        for name, rows, values in changes:
            index = Network._fields.index(name)
            _add_rows(rows, values, self._gradient[index], self._touched[index])
        self.steps += 1
        # Both running averages start at zero, and this makes up for it.
        step = rate * (1 - _SQUARE_MEMORY**self.steps) ** 0.5 / (1 - _MEAN_MEMORY**self.steps)
        for index, name in enumerate(Network._fields):
            shrink = 1.0 if name.endswith("bias") else 1 - rate * decay
            state = self._gradient[index], self.means[index], self.squares[index]
            _update(network[index], *state, self._touched[index], step, shrink)


@kernel
def _add_rows(rows: I64, values: Matrix, gradient: Out[Matrix], touched: Out[Flags]) -> None:
    for i in range(len(rows)):
        touched[rows[i]] = True
        target, source = gradient[rows[i]], values[i]
        for column in range(len(source)):
            target[column] += source[column]


@kernel
def _update(
    weights: Out[Matrix],
    gradient: Out[Matrix],
    means: Out[Matrix],
    squares: Out[Matrix],
    touched: Out[Flags],
    step: float,
    shrink: float,
) -> None:
    """Also clears `gradient` and `touched` for the next step."""
    first, second = np.float32(1 - _MEAN_MEMORY), np.float32(1 - _SQUARE_MEMORY)
    # Running averages that decayed to denormal numbers would be very slow to compute with.
    epsilon, tiny = np.float32(_EPSILON), np.float32(1e-15)
    size, kept = np.float32(step), np.float32(shrink)
    for row in range(len(touched)):
        if touched[row]:
            touched[row] = False
            w, g, m, v = weights[row], gradient[row], means[row], squares[row]
            for k in range(len(w)):
                slope = g[k] + tiny
                m[k] += first * (slope - m[k])
                v[k] += second * (slope * slope - v[k])
                w[k] = kept * w[k] - size * m[k] / (np.sqrt(v[k]) + epsilon)
                g[k] = 0
