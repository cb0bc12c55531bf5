"""The catalogue of named corpora, evaluation sets and pretrained vectors."""

from lexiscope_corpora.catalogue import CORPORA, DEFAULT_CORPUS
from lexiscope_corpora.entry import Download, Entry
from lexiscope_corpora.published import PRETRAINED, SETS

__all__ = ["CORPORA", "DEFAULT_CORPUS", "PRETRAINED", "SETS", "Download", "Entry"]
