"""A small fictional knowledge base, and answers to check against it."""
