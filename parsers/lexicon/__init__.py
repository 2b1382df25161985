"""Words and the concepts behind them: WordNet in six languages, and ConceptNet if added."""
