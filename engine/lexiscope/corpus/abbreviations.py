"""Words whose full stop belongs to them. Both `words` and the sentence splitter go by these.

A word that also ends sentences in its own right (`no`, `sat`, `sun`, `may`) is left out.
"""

_TITLES = """adm capt cf col dr fig gen gov hon lt maj messrs mlle mme mr mrs ms mt pp prof rep
rev sen sgt sra st viz vol vs"""
_OTHERS = """approx apr aug ave blvd bros bzw co corp dec dept esq etc feb inc jan jr ltd nov oct
sept sr usw"""

TITLES = frozenset(_TITLES.split())
"""These lead in to a name or a number, so they never end a sentence."""

ABBREVIATIONS = TITLES | frozenset(_OTHERS.split())
