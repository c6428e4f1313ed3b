"""An alert fires once, by webhook and email, and says so once more when it recovers."""

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from anchors.models import Domain
from reviewapp.accounts.models import User
from reviewapp.accounts.roles import Role
from reviewapp.dashboards.indicators import BY_NAME, INDICATORS, Indicator
from reviewapp.dashboards.models import Alert
from reviewapp.dashboards.periods import Period
from reviewapp.jobs.models import Job, Queue
from reviewapp.jobs.registry import job
from reviewapp.outbound.mail import send_email
from reviewapp.webhooks.events import emit
from reviewapp.webhooks.models import Event


def review_alerts() -> None:
    """Too little data neither fires an alert nor ends one."""
    domains = list(Domain.objects.values_list("name", flat=True))
    periods = {indicator.alert_days: Period(indicator.alert_days, domains) for indicator in INDICATORS}
    firing = {(alert.domain, alert.indicator): alert for alert in Alert.objects.filter(recovered_at=None)}
    for indicator in INDICATORS:
        for domain, totals in periods[indicator.alert_days].by_domain.items():
            value, alert = indicator.measure(totals), firing.get((domain, indicator.name))
            if value is not None and alert is None and indicator.alerts(value):
                _fire(domain, indicator, value)
            elif value is not None and alert and indicator.has_recovered(value):
                _recover(alert, value)


@transaction.atomic
def _fire(domain: str, indicator: Indicator, value: float) -> None:
    alert, new = Alert.objects.get_or_create(
        domain=domain, indicator=indicator.name, recovered_at=None, defaults={"value": value}
    )
    if new:
        _tell(Event.ALERT_FIRED, alert, value)


@transaction.atomic
def _recover(alert: Alert, value: float) -> None:
    if Alert.objects.filter(pk=alert.pk, recovered_at=None).update(recovered_at=timezone.now()):
        _tell(Event.ALERT_RECOVERED, alert, value)


def _tell(event: Event, alert: Alert, value: float) -> None:
    indicator = BY_NAME[alert.indicator]
    data = {"id": alert.pk, "domain": alert.domain, "indicator": alert.indicator, "value": round(value, 4)}
    emit(event, data | {"target": indicator.target, "limit": indicator.limit}, domain=alert.domain)
    mail_alert.enqueue_many([data | {"fired": event is Event.ALERT_FIRED}])


@job("alert_email", queue=Queue.WEBHOOKS, retry_after=(30, 300, 1800, 7200))
def mail_alert(job: Job) -> None:
    """To the domain's admins. Nobody's language is known, so it is written in each."""
    said = [_message(job, code) for code, _name in settings.LANGUAGES]
    indicator, domain = BY_NAME[job.payload["indicator"]], job.payload["domain"]
    page = f"{settings.PUBLIC_URL}{reverse('dashboards')}?domain={domain}&days={indicator.alert_days}"
    admins = User.objects.with_role(Role.ADMIN, domain).values_list("email", flat=True)
    job.result = {"sent": send_email(said[0], "\n\n".join([*said, page]), admins)}


def _message(job: Job, language: str) -> str:
    indicator = BY_NAME[job.payload["indicator"]]
    with translation.override(language):
        text = (
            _("Alert in %(domain)s: %(indicator)s is %(value)s (target %(target)s)")
            if job.payload["fired"]
            else _("Recovered in %(domain)s: %(indicator)s is %(value)s (target %(target)s)")
        )
        value, domain = indicator.show(job.payload["value"]), job.payload["domain"]
        return text % {"domain": domain, "indicator": indicator.label, "value": value, "target": indicator.target_text}
