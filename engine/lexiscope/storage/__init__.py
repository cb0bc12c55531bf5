"""Saving and opening: the `.lxs` container, atomic writes, and what every model shares."""
