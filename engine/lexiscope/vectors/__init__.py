"""Word vectors: training them, and searching them by cosine."""
