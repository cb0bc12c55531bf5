"""Sentences to start with, by corpus: some that it makes likely, and some that it does not."""

EXAMPLES: dict[str, tuple[str, ...]] = {
    "sotu": (
        "The state of our union is strong.",
        "We must work together to create new jobs.",
        "The children walked home from school.",
        "Strong is union our of state the.",
        "Blorf snig the vantle wug.",
    ),
    "gustave": ("I am Gustave", "I love Gustave", "Gustave love I"),
    "fruit": ("I like apples", "I love apples"),
    "likes": ("I love apples", "I love trucks", "I love pears"),
}
