"""Old spelling, made modern for matching only."""
