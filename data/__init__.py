"""Documents, sentences and analyses, and how they are read and stored."""
