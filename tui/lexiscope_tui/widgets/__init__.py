"""Widgets that the panes share. Each draws only the lines in view."""
