"""From reviewers' decisions to knowledge, and the figures that show whether a change helps."""
