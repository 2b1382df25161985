"""From scored sentences to findings about whole texts: context, passages, chance and verdicts."""
