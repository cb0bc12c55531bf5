"""Every character is a token, white space included."""

from lexiscope.corpus.spans import Block, Pieces
from lexiscope.native.arrays import I64, U8, Out
from lexiscope.native.intrinsics import load_word
from lexiscope.native.jit import inline, kernel
from lexiscope.tokenize.lookup import UNKNOWN, LookupTokenizer
from lexiscope.tokenize.scanning import scan
from lexiscope.tokenize.unicode import character_width

UNKNOWN_LENGTH = len(UNKNOWN)
_UNKNOWN_WORD = int.from_bytes(UNKNOWN.encode(), "little")


class Characters(LookupTokenizer):
    """
    >>> Characters().split("a <unk>")
    ['a', ' ', '<unk>']
    """

    kind = "chars"
    keeps_spacing = True

    def cut(self, block: Block) -> Pieces:
        return scan(block, _scan)


@inline
def spells_unknown(data: U8, position: int, end: int) -> bool:
    """Whether a literal `<unk>` starts here."""
    word: int = load_word(data, position) & (1 << 8 * UNKNOWN_LENGTH) - 1
    return word == _UNKNOWN_WORD and position + UNKNOWN_LENGTH <= end


@kernel
def _scan(
    data: U8, starts: I64, ends: I64, piece_starts: Out[I64], piece_ends: Out[I64], bounds: Out[I64]
) -> None:
    count = 0
    for sequence in range(len(starts)):
        position, end = starts[sequence], ends[sequence]
        while position < end:
            piece_starts[count] = position
            unknown = spells_unknown(data, position, end)
            position += UNKNOWN_LENGTH if unknown else character_width(data[position])
            piece_ends[count] = position
            count += 1
        bounds[sequence + 1] = count
