"""BPE tokenizers in files: our own, and other tools'."""
