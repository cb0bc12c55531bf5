"""How every compiled scanner is called. A scanner finds where the pieces of each sequence lie."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lexiscope.corpus.spans import Pieces, Spans


def scan(block: Spans, scanner: Callable[..., None], *tables: Any) -> Pieces:
    """Run a kernel `scanner(data, starts, ends, piece_starts, piece_ends, bounds, *tables)`."""
    room = np.empty((2, len(block.data)), np.int64)
    bounds = np.zeros(len(block) + 1, np.int64)
    scanner(block.data, block.starts, block.ends, room[0], room[1], bounds, *tables)
    count = bounds.item(-1)
    return Pieces(block.data, room[0, :count], room[1, :count], bounds)
