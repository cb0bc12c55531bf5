"""From a distribution to text: decoding strategies, generation and completion."""
