"""Small windows over a pane: help, settings, choices and files."""
