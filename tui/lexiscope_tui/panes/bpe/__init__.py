"""The BPE pane."""
