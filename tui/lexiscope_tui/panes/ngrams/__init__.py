"""The N-grams pane: the counts, and what smoothing makes of them."""
