from django.conf import settings
from django.urls import reverse

from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import job
from reviewapp.outbound.mail import send_email
from reviewapp.sync.models import Arrival


@job("sync_held", queue=Queue.BULK, retry_after=(60, 600, 3600))
def tell_curators(job: Job) -> None:
    for arrival in Arrival.objects.filter(pk=job.payload["arrival"], state=Arrival.State.HELD):
        feed, people = arrival.feed, User.objects.exclude(email="")
        address = settings.PUBLIC_URL + reverse("arrival", args=[arrival.pk])
        send_email(
            f"The feed “{feed}” waits for a curator",
            f"More than 5% of its rows would be deleted within a day, so an event has not been applied.\n\n{address}",
            [person.email for person in people if person.has_role(Role.CURATOR, domain=feed.domain_id)],
        )
