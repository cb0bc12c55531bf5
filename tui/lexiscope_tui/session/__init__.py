"""Coming back to where the app was, after it has ended in any way."""
