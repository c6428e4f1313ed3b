from django.utils import timezone

from reviewapp.jobs.registry import every
from reviewapp.lookups.models import Cached, Lookup


@every(seconds=600)
def forget_old_replies() -> None:
    for lookup in Lookup.objects.all():
        Cached.objects.filter(lookup=lookup, fetched_at__lt=timezone.now() - lookup.kept_for).delete()
    Cached.objects.exclude(lookup_id__in=Lookup.objects.values("pk")).delete()
