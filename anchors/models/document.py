"""What was extracted from files. These rows never change, and no check sees them until a Work names them."""

from django.db import models


class Document(models.Model):
    digest = models.CharField(primary_key=True, max_length=32)  # Of the file's name and bytes.
    name = models.TextField()
    title = models.CharField(max_length=300)
    aliases = models.TextField(blank=True)
    version = models.CharField(max_length=40, blank=True)
    adopted = models.DateField(null=True)
    effective = models.DateField(null=True)
    repeals = models.JSONField(default=list)  # Each a title and the clause that names it, for a curator to confirm.
    size = models.PositiveIntegerField()  # In sections.
    first = models.PositiveIntegerField()  # Of its top-level numbers; 0 where it has none.
    last = models.PositiveIntegerField()
    gapless = models.BooleanField()
    excerpt = models.BooleanField()
    file = models.CharField(max_length=100, blank=True)  # In storage. Only PDFs are kept, for pictures of their pages.
    vectors = models.CharField(max_length=100, blank=True)  # In storage, once they are made.

    def __str__(self) -> str:
        return self.name


class Section(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="sections", db_index=False)
    position = models.PositiveIntegerField()
    key = models.TextField(blank=True)
    label = models.TextField(blank=True)
    heading = models.TextField(blank=True)
    path = models.TextField(blank=True)
    text = models.TextField(blank=True)
    places = models.JSONField(null=True)  # In a PDF, a Place for each printed line.
    ocr = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["document", "position"], name="section_place")]

    def __str__(self) -> str:
        return f"{self.label} {self.heading}".strip()


class KeywordIndex(models.Model):
    """A file of postings for the sections of some documents, numbered in this order."""

    file = models.CharField(max_length=100)
    documents = models.JSONField()  # Each digest with its size.
    size = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.file
