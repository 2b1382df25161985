"""Stage 2: each sentence's words, tree, vectors and meaning graph, worked out once."""
