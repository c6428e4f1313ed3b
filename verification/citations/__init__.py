"""How the words of an answer stand to the source that it cites."""
