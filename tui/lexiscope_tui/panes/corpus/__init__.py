"""The Corpus pane: the text, its statistics and its concordance."""
