from reviewapp.audit.chain import seal
from reviewapp.audit.verifying import first_break, head, read_head
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import every, job

every(seconds=1)(seal)


@job("verify_chain", queue=Queue.BULK)
def verify_chain(job: Job) -> None:
    job.result = {"entries": head().sequence, "broken": first_break(read_head(job.payload["exported"]))}
