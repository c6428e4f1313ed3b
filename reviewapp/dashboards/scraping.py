from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from anchors.models import Domain
from reviewapp.accounts.roles import Role
from reviewapp.api.base import KeyView
from reviewapp.dashboards.metrics import exposition
from reviewapp.dashboards.periods import DAYS, Period


class Metrics(KeyView):
    roles = (Role.AUDITOR,)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Scrapers ask for text, which only the errors are not."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        days = request.query_params.get("days", "1")
        if days not in map(str, DAYS):
            raise ValidationError({"days": f"This must be one of {', '.join(map(str, DAYS))}."})
        names = Domain.objects.values_list("name", flat=True)
        period = Period(int(days), [name for name in names if self.key.has_role(*self.roles, domain=name)])
        return HttpResponse(exposition(period), content_type=CONTENT_TYPE_PLAIN_0_0_4)
