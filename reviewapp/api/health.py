from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from anchors.models import Domain
from reviewapp.pipeline.checking import loaded_models


@require_safe
def ready(request: HttpRequest) -> JsonResponse:
    """200 once this process can verify. Redis is not asked: /verify answers without it."""
    Domain.objects.exists()
    loaded_models()
    return JsonResponse({"status": "ok"})


@require_safe
def alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})
