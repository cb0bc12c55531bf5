"""The catalogue of named corpora."""

from lexiscope_corpora.catalogue import CORPORA, DEFAULT_CORPUS, CorpusEntry

__all__ = ["CORPORA", "DEFAULT_CORPUS", "CorpusEntry"]
