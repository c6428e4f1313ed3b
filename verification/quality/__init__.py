"""Scores of an answer, from 1 to 5."""
