"""Below the widgets: the process, the keys as they arrive, and the bytes that are sent."""
