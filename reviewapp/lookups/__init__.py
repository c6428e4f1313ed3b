"""Live lookups: facts fetched from outside sources as an answer is checked."""
