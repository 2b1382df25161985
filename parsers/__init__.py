"""From text to analysis: sentences, dependency trees, vectors, concepts and AMR."""
