"""The Complete pane: the next token under every decoding strategy."""
