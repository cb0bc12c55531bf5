"""A feed-forward neural language model, in numpy."""
