"""Quality scores as they are stored, the rubrics, and the judge's part in scoring."""
