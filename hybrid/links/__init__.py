"""Which words of two sentences answer to each other, and why."""
