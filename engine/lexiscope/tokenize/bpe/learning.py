"""Learning merges: take the commonest pair of adjacent tokens, join it everywhere, and repeat.

Nothing is ever recounted. Each pair lists the places where it occurs, and joining `b c` in
`a b c d` only moves the word's count from `a b` and `c d` to `a bc` and `bc d`. So all the merges
together take time in proportion to the symbols in the distinct words.

A pair's count can only fall after the step that made it. The queue may therefore hold counts
that are too high, and corrects one when it comes to the top.
"""

from typing import NamedTuple

import numpy as np

from lexiscope.errors import require
from lexiscope.native.arrays import I32, I64, Out
from lexiscope.native.intrinsics import at, prefetch
from lexiscope.native.jit import inline, kernel, subroutine
from lexiscope.progress import Progress
from lexiscope.tokenize.bpe import pair_queue
from lexiscope.tokenize.bpe.alphabet import SpelledWords
from lexiscope.tokenize.bpe.pair_counts import PairTable
from lexiscope.tokenize.bpe.pair_queue import pop, push

MAX_TOKEN_BYTES = 1024
MAX_SYMBOLS = (1 << 31) - 1

# A cell is a symbol's place in a word. While a token starts there, it has that token's links.
_PAIR, _BEFORE, _AFTER, _WORD = range(4)
# A pair's places are `places[_FIRST:_LAST]`, in order. Some may since have become another pair.
_COUNT, _TOKENS, _FIRST, _LAST = range(4)
# What the kernels carry from call to call.
_STEP, _PAIRS, _PLACES, _QUEUED, _FINISHED = range(5)
_NONE = -1
_AHEAD = 12
_WORK_PER_CALL = 1 << 20


class _State(NamedTuple):
    cells: Out[I32]
    weights: Out[I64]
    pairs: Out[I64]
    places: Out[I32]
    queue: Out[I64]
    lengths: Out[I64]
    """Each token's size in bytes."""
    latest: Out[I64]
    """For each token, the last pair made with a new token on its right, and on its left."""
    fresh: Out[I32]
    """The place and pair of each occurrence that this step has made."""
    merges: Out[I64]
    tally: Out[I64]


def learn_merges(
    words: SpelledWords,
    counts: I64,
    lengths: I64,
    steps: int,
    *,
    first_seen: bool,
    min_count: int,
    progress: Progress,
) -> I64:
    """Up to `steps` rows of left token, right token and count. Step i makes the token
    `len(lengths) + i`. Ties go to the pair seen first if `first_seen`, or else to the lowest ids.
    """
    symbols = len(words.ids)
    require(symbols <= MAX_SYMBOLS, "The distinct pieces exceed 2 GB. Train on a sample.")
    steps = min(steps, symbols)
    progress.start("Merging", steps)
    state = _begin(words, counts, lengths, steps, first_seen, progress)
    del words  # the cells say it all, and a long text's symbols are large
    while state.tally[_STEP] < steps and not state.tally[_FINISHED]:
        # One step makes at most two pairs for each token.
        room = int(state.tally[_PAIRS]) + 2 * len(state.latest)
        if 4 * room > len(state.pairs):
            state = state._replace(
                pairs=_extended(state.pairs, 4 * 2 * room),
                queue=_extended(state.queue, pair_queue.ENTRY * 2 * room),
            )
        _learn(state, first_seen, min(min_count, 1 << 62))
        progress.advance(int(state.tally[_STEP]) - progress.done)
    return state.merges.reshape(-1, 3)[: state.tally[_STEP]]


def _extended(array: I64, length: int) -> I64:
    longer = np.empty(length, np.int64)
    longer[: len(array)] = array
    return longer


def _begin(
    words: SpelledWords, counts: I64, lengths: I64, steps: int, first_seen: bool, progress: Progress
) -> _State:
    symbols, tokens = len(words.ids), len(lengths) + steps
    table, cells = PairTable(), np.empty((symbols, 4), np.int32)
    for start in range(0, symbols, 1 << 16):
        numbered = table.add(words.ids[start : start + (1 << 16) + 1])
        cells[start : start + len(numbered), _PAIR] = numbered
        progress.advance(0)
    # Generous sizes cost nothing: memory that is never written is never taken.
    room = len(table) + min(symbols, 1 << 22) + 4 * tokens
    state = _State(
        cells=cells.reshape(-1),
        weights=np.array(counts),
        pairs=np.empty(4 * room, np.int64),
        places=np.empty(3 * symbols, np.int32),
        queue=np.empty(pair_queue.ENTRY * room, np.int64),
        lengths=np.append(lengths, np.zeros(steps, np.int64)),
        latest=np.full(2 * tokens, _NONE),
        fresh=np.empty(2 * symbols + 4, np.int32),
        merges=np.zeros(3 * steps, np.int64),
        tally=np.array([0, len(table), 0, 0, 0]),
    )
    left, right = table.tokens.astype(np.int64).T
    pairs = state.pairs.reshape(-1, 4)[: len(table)]
    pairs[:] = 0
    pairs[:, _TOKENS] = left << 32 | right
    _count_pairs(state, words.bounds, first_seen)
    return state


@kernel
def _learn(state: _State, first_seen: bool, min_count: int) -> None:
    """Take steps until a share of work is done, or the table of pairs may fill."""
    pairs, queue, tally = state.pairs, state.queue, state.tally
    steps = len(state.merges) // 3
    work = 0
    while tally[_STEP] < steps and work < _WORK_PER_CALL:
        if 4 * (tally[_PAIRS] + len(state.latest)) > len(pairs):
            return
        if not tally[_QUEUED] or queue[pair_queue.COUNT] < min_count:
            tally[_FINISHED] = True
            return
        pair, queued_count = queue[pair_queue.PAIR], queue[pair_queue.COUNT]
        tally[_QUEUED] = pop(queue, tally[_QUEUED])
        work += 8
        if pairs[4 * pair + _COUNT] != queued_count:
            _enqueue(state, pair, first_seen)
            continue
        step, first_new = tally[_STEP], tally[_PAIRS]
        left, right = pairs[4 * pair + _TOKENS] >> 32, pairs[4 * pair + _TOKENS] & 0xFFFFFFFF
        token = len(state.lengths) - steps + step
        state.lengths[token] = state.lengths[left] + state.lengths[right]
        state.merges[3 * step], state.merges[3 * step + 1] = left, right
        state.merges[3 * step + 2] = queued_count
        made = _join(state, pair, token)
        _allot_places(state, first_new)
        for index in range(made):
            _list_place(state, state.fresh[at(2 * index)], state.fresh[at(2 * index + 1)])
        for new in range(first_new, tally[_PAIRS]):
            _enqueue(state, new, first_seen)
        tally[_STEP] += 1
        work += made


@inline
def _join(state: _State, pair: int, token: int) -> int:
    """Replace the pair by the token wherever it still stands. Returns the occurrences made."""
    cells, pairs, places = state.cells, state.pairs, state.places
    first_new, last = state.tally[_PAIRS], pairs[4 * pair + _LAST]
    made = 0
    for index in range(pairs[4 * pair + _FIRST], last):
        prefetch(cells, 4 * places[at(min(index + 2 * _AHEAD, last - 1))])
        prefetch(state.weights, cells[at(4 * places[at(min(index + _AHEAD, last - 1))] + _WORD)])
        left = places[at(index)]
        if cells[at(4 * left + _PAIR)] != pair:
            continue
        weight = state.weights[at(cells[at(4 * left + _WORD)])]
        before, right = cells[at(4 * left + _BEFORE)], cells[at(4 * left + _AFTER)]
        if before != _NONE:
            old = cells[at(4 * before + _PAIR)]
            pairs[at(4 * old + _COUNT)] -= weight
            other = pairs[at(4 * old + _TOKENS)] >> 32
            new = _pair_of(state, 2 * other, other << 32 | token, first_new)
            made = _occurs(state, before, new, weight, made)
        old, after = cells[at(4 * right + _PAIR)], cells[at(4 * right + _AFTER)]
        cells[at(4 * left + _PAIR)] = cells[at(4 * right + _PAIR)] = _NONE
        cells[at(4 * left + _AFTER)] = after
        if old != _NONE:
            pairs[at(4 * old + _COUNT)] -= weight
            other = pairs[at(4 * old + _TOKENS)] & 0xFFFFFFFF
            new = _pair_of(state, 2 * other + 1, token << 32 | other, first_new)
            made = _occurs(state, left, new, weight, made)
            cells[at(4 * after + _BEFORE)] = left
    return made


@inline
def _pair_of(state: _State, neighbour: int, tokens: int, first_new: int) -> int:
    """The pair of the new token and a neighbour. Only this step can have made it, so finding it
    takes no hash table."""
    pair: int = state.latest[at(neighbour)]
    if pair < first_new:
        pair = state.latest[at(neighbour)] = state.tally[_PAIRS]
        state.tally[_PAIRS] += 1
        state.pairs[at(4 * pair + _COUNT)] = state.pairs[at(4 * pair + _LAST)] = 0
        state.pairs[at(4 * pair + _TOKENS)] = tokens
    return pair


@inline
def _occurs(state: _State, place: int, pair: int, weight: int, made: int) -> int:
    state.cells[at(4 * place + _PAIR)] = pair
    state.pairs[at(4 * pair + _COUNT)] += weight
    state.pairs[at(4 * pair + _LAST)] += 1  # how many places, until `_allot_places`
    state.fresh[at(2 * made)], state.fresh[at(2 * made + 1)] = place, pair
    return made + 1


@inline
def _allot_places(state: _State, first_new: int) -> None:
    """Give each new pair an empty list, with room for its places."""
    pairs, tally = state.pairs, state.tally
    for pair in range(first_new, tally[_PAIRS]):
        size = pairs[4 * pair + _LAST]
        pairs[4 * pair + _FIRST] = pairs[4 * pair + _LAST] = tally[_PLACES]
        tally[_PLACES] += size


@inline
def _list_place(state: _State, place: int, pair: int) -> None:
    state.places[at(state.pairs[at(4 * pair + _LAST)])] = place
    state.pairs[at(4 * pair + _LAST)] += 1


@subroutine
def _enqueue(state: _State, pair: int, first_seen: bool) -> None:
    pairs = state.pairs
    count, tie = pairs[4 * pair + _COUNT], pairs[4 * pair + _TOKENS]
    if count and state.lengths[tie >> 32] + state.lengths[tie & 0xFFFFFFFF] <= MAX_TOKEN_BYTES:
        if first_seen:
            while state.cells[4 * state.places[pairs[4 * pair + _FIRST]] + _PAIR] != pair:
                pairs[4 * pair + _FIRST] += 1
            tie = state.places[pairs[4 * pair + _FIRST]]
        state.tally[_QUEUED] = push(state.queue, state.tally[_QUEUED], count, tie, pair)


@kernel
def _count_pairs(state: _State, bounds: I64, first_seen: bool) -> None:
    cells, pairs = state.cells, state.pairs
    for word in range(len(bounds) - 1):
        start, end = bounds[word], bounds[word + 1]
        for place in range(start, end):
            cells[at(4 * place + _BEFORE)] = place - 1 if place > start else _NONE
            cells[at(4 * place + _AFTER)], cells[at(4 * place + _WORD)] = place + 1, word
            if place + 1 < end:
                pairs[at(4 * cells[at(4 * place + _PAIR)] + _COUNT)] += state.weights[word]
                pairs[at(4 * cells[at(4 * place + _PAIR)] + _LAST)] += 1
            else:
                cells[at(4 * place + _PAIR)] = _NONE
    _allot_places(state, 0)
    for place in range(bounds[-1]):
        if cells[at(4 * place + _PAIR)] != _NONE:
            _list_place(state, place, cells[at(4 * place + _PAIR)])
    for pair in range(state.tally[_PAIRS]):
        _enqueue(state, pair, first_seen)
