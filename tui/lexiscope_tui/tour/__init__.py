"""A guided tour of the two lectures."""
