"""WordNet and ConceptNet."""
