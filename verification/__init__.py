"""The engine: plain Python, with no Django, database or network."""
