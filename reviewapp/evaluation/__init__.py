"""A file of answers, checked and scored as one run, for a team's CI."""
