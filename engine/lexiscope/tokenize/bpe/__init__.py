"""Byte-pair encoding.

Text is cut into pieces (`pipeline`), each piece is spelled in symbols (`alphabet`), and pairs of
symbols are joined in a fixed order (`merges`). `learning` finds that order, `history` replays it,
and `model` holds it all together. `ranks`, `short_words` and `piece_cache` only make it quick.
"""
