"""Living with numba: typed kernels, their cache, processor instructions and threads."""
