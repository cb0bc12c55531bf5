"""N-gram models: count once into a trie, then smooth by any method."""
