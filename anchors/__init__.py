"""Curated knowledge: its tables, the files it comes from, and the snapshot that the engine reads."""
