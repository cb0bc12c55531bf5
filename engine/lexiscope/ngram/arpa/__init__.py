"""ARPA, the text format in which KenLM, SRILM and speech toolkits exchange n-gram models."""
