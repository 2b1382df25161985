"""What one sentence does to another's claim: negation, roles, and the account of both."""
