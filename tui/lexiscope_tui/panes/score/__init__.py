"""The Score pane: how surprising a text is, and which model held-out text surprises least."""
