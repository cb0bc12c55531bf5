"""Finding phrases of any length in a corpus."""
