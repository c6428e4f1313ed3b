"""Check, store, open a review and audit, in one way for every caller."""
