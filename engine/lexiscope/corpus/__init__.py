"""Text, as documents made of sequences, read in blocks."""
