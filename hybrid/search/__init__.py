"""Stage 3: cheap searches of a whole text, which choose the pairs worth scoring."""
