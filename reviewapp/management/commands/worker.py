from typing import Any

from django.core.management.base import CommandParser

from reviewapp.jobs.models import Queue
from reviewapp.management.base import ProductCommand, positive
from reviewapp.pipeline.checking import loaded_models
from reviewapp.serving.supervisor import run_apart, supervise
from reviewapp.serving.workers import default_processes, job_workers


class Command(ProductCommand):
    help = "Run background jobs: with Celery if REDIS_URL is set, and otherwise by polling the database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", choices=Queue.values, help="only this queue (default: all)")
        parser.add_argument("--processes", type=positive, default=default_processes(), help="(default: %(default)s)")

    def handle(self, *, queue: str | None, processes: int, **_: Any) -> None:
        if queue != Queue.WEBHOOKS:
            run_apart(loaded_models)
        supervise(job_workers([queue] if queue else Queue.values, processes))
