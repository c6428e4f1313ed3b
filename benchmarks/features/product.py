"""A fresh install, and each way of using it. Whatever does not succeed stops the benchmark."""

import io
from itertools import count

from django.core.management import call_command
from django.test import Client

from reviewapp.accounts.keys import create_key
from reviewapp.accounts.models import User
from reviewapp.accounts.users import create_user
from reviewapp.database import prepare_database
from reviewapp.gateways.models import KeySettings, Upstream
from reviewapp.intake.limits import DEADLINE_MS
from reviewapp.jobs.models import Queue
from reviewapp.jobs.running import run_next
from reviewapp.outbound.secrets import Secret
from reviewapp.pipeline.checking import warm_up
from tests.gateways.chat import answering

DOMAIN = "technical"


class Product:
    def __init__(self, folder, upstream):
        prepare_database()
        warm_up()
        self.folder, self.upstream, self._numbers = folder, upstream, count()
        Upstream.objects.create(url=f"{upstream.url}/v1", secret=Secret.of("unused"))
        create_user("benchmark", ["reviewer", "senior", "curator", "auditor", "admin"])
        User.objects.update(must_change_password=False)
        user = User.objects.get()
        key, secret = create_key("benchmark", user, [DOMAIN])
        KeySettings.objects.create(key=key, deadline_ms=DEADLINE_MS.most)
        self.api = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {secret}"})
        self.browser = Client(SERVER_NAME="localhost")
        self.browser.force_login(user)

    def send(self, path, body):
        return self.api.post(path, body, content_type="application/json")

    def post(self, path, body):
        return _succeeded(self.send(path, body))

    def page(self, path, form=None):
        return _succeeded(self.browser.post(path, form) if form else self.browser.get(path))

    def command(self, *arguments):
        call_command(*map(str, arguments), stdout=io.StringIO(), stderr=io.StringIO())

    def file(self, suffix, content=None):
        path = self.folder / f"file-{next(self._numbers)}{suffix}"
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def finish_jobs(self):
        while any(map(run_next, Queue)):
            pass

    def verify(self, request):
        """To the end: what the deadline cut off is finished by its job."""
        result = self.post("/api/v1/verify", request | {"deadline_ms": DEADLINE_MS.most}).json()
        if result["incomplete"]:
            self.finish_jobs()
            result = _succeeded(self.api.get(f"/api/v1/submissions/{result['id']}")).json()
        assert not result["incomplete"], result["incomplete"]
        return result

    def playground(self, request):
        self.page("/playground", request | {"domain": DOMAIN, "context": "\n\n".join(request["context"])})

    def proxy(self, request, stream=False):
        self.upstream.says = answering(request["response"])
        self.post("/v1/chat/completions", {"model": "m", "messages": _messages(request), "stream": stream})

    def litellm(self, request):
        body = {"input_type": "response", "texts": [request["response"]], "structured_messages": _messages(request)}
        self.post("/gateways/litellm/beta/litellm_basic_guardrail_api", body)

    def dify(self, request):
        params = {"app_id": f"app-{next(self._numbers)}", "text": request["response"]}
        self.post("/gateways/dify", {"point": "app.moderation.output", "params": params})


def _messages(request):
    passages = {"role": "system", "content": "Context:\n" + "\n\n".join(request["context"])}
    return [passages, {"role": "user", "content": request["query"]}]


def _succeeded(reply):
    body = reply.getvalue()  # A stream does its work as it is read.
    assert reply.status_code in (200, 202), (reply.request["PATH_INFO"], reply.status_code, body[:300])
    return reply
