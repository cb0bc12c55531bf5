"""What every language model shares: next-token distributions, scores and perplexity."""
