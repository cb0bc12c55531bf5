"""Scoring models against what people judged."""
