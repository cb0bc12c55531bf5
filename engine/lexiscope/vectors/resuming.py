"""Going on from an earlier model: its words keep their vectors, and new words join them."""

from typing import Any

import numpy as np

from lexiscope.errors import require
from lexiscope.native.arrays import F32, I64
from lexiscope.tokenize.lookup import UNKNOWN, LookupTokenizer
from lexiscope.tokenize.tokenized import TokenizerChoice
from lexiscope.tokenize.vocabulary import Vocabulary
from lexiscope.vectors.settings import flag
from lexiscope.vectors.vectors import Vectors


def settings(earlier: Vectors, method: str, given: dict[str, Any]) -> dict[str, Any]:
    """The earlier model's, where they do not depend on the size of the text."""
    made_by = earlier.settings.get("method", method)
    require(
        not {method, made_by} & {"glove", "svd"},
        "GloVe and SVD fit the counts of a whole corpus, and cannot resume. Train on both texts.",
    )
    require(made_by == method, f"That model was trained by {made_by}. Resume it with {made_by}.")
    require(
        earlier.subword_table or method != "fasttext", "That model has no subwords. Use skipgram."
    )
    fixed = {
        "dim": earlier.dim,
        **(earlier.subword_table.hashing._asdict() if earlier.subword_table else {}),
    }
    given = {name: value for name, value in given.items() if value is not None}
    for name, value in fixed.items():
        require(given.get(name, value) == value, f"That model has {flag(name)} {value}. Keep it.")
    return {name: earlier.settings.get(name) for name in ("window", "negative")} | given | fixed


def tokenizer(earlier: Vectors, chosen: TokenizerChoice) -> TokenizerChoice:
    """The same rule, open to new words. Another tool's file has none, so there the choice holds."""
    if "corpus" not in earlier.settings:
        return chosen
    if isinstance(earlier.tokenizer, LookupTokenizer):
        return earlier.tokenizer.with_vocabulary(Vocabulary.of([UNKNOWN]))
    return earlier.tokenizer


def carry_over(earlier: Vectors, words: Vocabulary, used: I64, inputs: F32, outputs: F32) -> None:
    """Write the earlier rows into their new places."""
    rows = words.find(earlier.vocabulary.spellings).astype(np.int64)
    if earlier.context_matrix is not None:
        outputs[rows] = earlier.context_matrix
    if earlier.subword_table:
        rows = np.append(rows, len(words) + np.searchsorted(used, earlier.subword_table.used))
    inputs[rows] = earlier.subword_table.rows if earlier.subword_table else earlier.matrix
