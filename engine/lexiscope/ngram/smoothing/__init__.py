"""The smoothing methods, a file each, over one set of counts."""
