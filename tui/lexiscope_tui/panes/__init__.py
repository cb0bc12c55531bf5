"""The panes, in the order of their keys. Each is imported when it is first shown."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PaneEntry:
    title: str
    class_path: str
    link: str = ""
    """What it shows of a token that another pane sends it."""


PANES = {
    "corpus": PaneEntry(
        "Corpus", "lexiscope_tui.panes.corpus.pane:CorpusPane", "every place where it occurs"
    ),
    "bpe": PaneEntry("BPE", "lexiscope_tui.panes.bpe.pane:BpePane", "how it is split"),
    "ngrams": PaneEntry(
        "N-grams", "lexiscope_tui.panes.ngrams.pane:NgramsPane", "what follows it, with counts"
    ),
    "complete": PaneEntry(
        "Complete", "lexiscope_tui.panes.complete.pane:CompletePane", "write on from it"
    ),
    "vectors": PaneEntry(
        "Vectors", "lexiscope_tui.panes.vectors.pane:VectorsPane", "its nearest neighbours"
    ),
    "score": PaneEntry("Score", "lexiscope_tui.panes.score.pane:ScorePane", "how surprising it is"),
}
