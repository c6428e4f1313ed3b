from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from reviewapp.celery import app, beat_schedule
from reviewapp.management.base import ProductCommand


class Command(ProductCommand):
    help = "Run Celery's schedule: sweeps, hold expiry and the sealing of the audit chain. A second copy does no harm."

    def handle(self, **_: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("beat needs REDIS_URL. Without it, `serve` keeps the schedule itself.")
        app.conf.beat_schedule = beat_schedule()
        app.start(["--quiet", "beat", "--scheduler=celery.beat:Scheduler"])
