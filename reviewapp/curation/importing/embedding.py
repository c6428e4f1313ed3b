from collections.abc import Sequence

from anchors.documents.indexing import embed
from anchors.models import Document
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import job
from reviewapp.pipeline.checking import loaded_models

_SECTIONS_A_JOB = 500


def embed_later(documents: Sequence[str]) -> None:
    if documents:
        embed_documents.enqueue(documents=documents)


@job("embed", queue=Queue.BULK)
def embed_documents(job: Job) -> None:
    """A few at a time, and the rest as a new job, so that an import never waits long behind a large library."""
    waiting, done = list(job.payload["documents"]), 0
    while waiting and done < _SECTIONS_A_JOB:
        if document := Document.objects.filter(pk=waiting.pop(), vectors="").first():
            embed(document.digest, loaded_models().embedder)
            done += document.size
    with job.finishing():
        embed_later(waiting)
