from django.db import models


class Revision(models.Model):
    """One applied ChangeSet. What it changed is in the history rows that point to it."""

    # In the order of commits, with no gaps; null while a large one is still being written.
    number = models.PositiveBigIntegerField(null=True, unique=True)
    author = models.CharField(max_length=150, blank=True)
    reason = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
    counts = models.JSONField(default=dict)  # {"fact": {"added": 2, "changed": 1}}
    domains = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"revision {self.number}"


class Head(models.Model):
    """The one row that holds the last revision's number. Writers take turns by updating it."""

    ONLY = 1

    number = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.number)
