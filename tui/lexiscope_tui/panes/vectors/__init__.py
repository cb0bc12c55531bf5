"""The Vectors pane."""
