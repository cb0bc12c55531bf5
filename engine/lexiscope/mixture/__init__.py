"""Mixtures of language models, and a cache of what the text has recently used."""
