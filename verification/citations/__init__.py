"""What an answer cites, and how its words stand to the source."""
