"""What an OpenAI-compatible server says."""

import json

from reviewapp.judge.models import Endpoint
from reviewapp.outbound.configured import Announcement
from tests.loopback import Says


def completion(content, finish_reason="stop", **options):
    text = content if isinstance(content, str | None) else json.dumps(content)
    return Says({"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}, **options)


def material(request):
    return json.loads(request.json()["messages"][1]["content"])


def appoint(server, **fields):
    endpoint = Endpoint(url=f"{server.url}/v1", model="a-model", rate=1000, **fields)
    Endpoint.objects.all().delete()
    Announcement(noun="judge").apply(None, then=lambda _revision: endpoint.save())
    endpoint.guard.reset()
    return endpoint
