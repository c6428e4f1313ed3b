from reviewapp.dashboards.alerts import review_alerts
from reviewapp.dashboards.counting import count_up
from reviewapp.dashboards.unknown_names import survey
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import JobKind, every, job


@job("count_figures", queue=Queue.BULK, retry_after=())
def count_figures(job: Job) -> None:
    count_up(job.report)
    review_alerts()


@job("survey_names", queue=Queue.BULK, retry_after=())
def survey_names(job: Job) -> None:
    survey()


@every(seconds=30)
def keep_counting() -> None:
    _unless_under_way(count_figures)


@every(seconds=900)
def keep_surveying() -> None:
    _unless_under_way(survey_names)


def _unless_under_way(kind: JobKind) -> None:
    if not Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING], queue=kind.queue, kind=kind.name):
        kind.enqueue()
