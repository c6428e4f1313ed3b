"""The time that each gateway adds, and how often cutting a right answer short makes it look wrong.

    python -m benchmarks.gateways DATA [--rounds 3]

DATA holds knowledge/{terms,facts}.csv, which a real `serve` imports, and cases/{facts,logic}.jsonl, which are sent one
at a time. The model is a server on loopback that answers at once, and its own time is left out.
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path
from uuid import uuid4

import django

from tests.gateways.chat import answering, user
from tests.installs import Install, eventually
from tests.loopback import Says, http_server

_GUARDRAIL = "/gateways/litellm/beta/litellm_basic_guardrail_api"


def poster(port, key=""):
    connection = HTTPConnection("127.0.0.1", port, timeout=120)

    def post(path, body):
        connection.request("POST", path, json.dumps(body), {"Authorization": f"Bearer {key}"})
        reply = connection.getresponse()
        assert (reply.status, content := reply.read())[0] == 200, content

    return post


def ways(post, direct):
    def chat(case, stream=False):
        return {"model": "m", "messages": [user(case["query"])], "stream": stream}

    def dify(case):
        post(
            "/gateways/dify",
            {"point": "app.moderation.output", "params": {"app_id": uuid4().hex, "text": case["response"]}},
        )

    def litellm(case):
        call = {"litellm_call_id": uuid4().hex}
        post(_GUARDRAIL, call | {"input_type": "request", "structured_messages": [user(case["query"])]})
        post(_GUARDRAIL, call | {"input_type": "response", "texts": [case["response"]]})

    return {
        "the model alone": lambda case: direct("/v1/chat/completions", chat(case)),
        "POST /api/v1/verify": lambda case: post(
            "/api/v1/verify", {name: case[name] for name in ("query", "response")}
        ),
        "proxy": lambda case: post("/v1/chat/completions", chat(case)),
        "proxy, streamed": lambda case: post("/v1/chat/completions", chat(case, stream=True)),
        "Dify": dify,
        "LiteLLM, both calls": litellm,
    }


def time_gateways(port, cases, rounds):
    from reviewapp.accounts.keys import create_key
    from reviewapp.gateways.models import Upstream

    with http_server() as model:
        Upstream.objects.create(url=f"{model.url}/v1", asks_again=False)
        keys = {domain: create_key(domain, domains=[domain])[1] for domain in map(domain_of, cases)}
        senders = {domain: ways(poster(port, key), poster(model.server_port)) for domain, key in keys.items()}
        times = {}
        for counted, case in ((turn > 0, case) for turn in range(rounds + 1) for case in cases):
            model.says = answering(case["response"])
            for name, send in senders[domain_of(case)].items():
                start = time.perf_counter()
                send(case)
                times.setdefault(name, []).extend([1000 * (time.perf_counter() - start)] * counted)
    alone = statistics.median(times.pop("the model alone"))
    for name, taken in times.items():
        report(name, [ms - alone * name.startswith("proxy") for ms in taken])


def time_webhooks(port, cases):
    """From the reply to a check until its event arrives."""
    from reviewapp.accounts.keys import create_key
    from reviewapp.webhooks.endpoints import save_endpoint
    from reviewapp.webhooks.models import Endpoint

    arrived, answered, post = [], [], poster(port, create_key("webhooks")[1])
    with http_server(lambda _: arrived.append(time.perf_counter()) or Says()) as receiver:
        save_endpoint(Endpoint(name="benchmark", url=receiver.url, events=["check.finished"]))
        for case in cases:
            post("/api/v1/verify", {"response": case["response"]})
            answered.append(time.perf_counter())
            time.sleep(0.05)
        eventually(lambda: len(arrived) >= len(answered))
    report("webhook, until it arrives", [1000 * (end - start) for start, end in zip(answered, arrived, strict=False)])


def count_cuts(cases):
    """Of the right answers that pass when whole, each is cut after every character."""
    from django.utils import timezone

    from reviewapp.gateways.unfinished import check_so_far
    from reviewapp.intake.orders import Order
    from reviewapp.pipeline.checking import check
    from verification.answer import Answer

    def order(case, end=None):
        answer = Answer(case["response"][:end], case["query"], domain=domain_of(case))
        return Order(answer, timezone.localdate(), None)

    right = [case for case in cases if case["label"] == "faithful" and check(order(case), "").result.action == "pass"]
    cuts = [order(case, end) for case in right for end in range(1, len(case["response"]))]
    for name, judge in ("as whole answers", check), ("as fragments", lambda *cut: check_so_far(*cut)[0]):
        actions = [judge(cut, "").result.action for cut in cuts]
        changed, withheld = sum(action != "pass" for action in actions), sum(action.withholds for action in actions)
        print(f"{len(cuts)} cuts of {len(right)} right answers, judged {name}: {changed} changed, {withheld} withheld")


def domain_of(case):
    return case.get("metadata", {}).get("domain", "general")


def report(name, milliseconds):
    times = statistics.quantiles(milliseconds, n=20)
    print(f"{name}: P50 {times[9]:.1f} ms, P95 {times[18]:.1f} ms, of {len(milliseconds)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=lambda name: Path(name).resolve())
    parser.add_argument("--rounds", type=int, default=3, help="0 counts the cuts only")
    options = parser.parse_args()
    files = [options.data / f"cases/{name}.jsonl" for name in ("facts", "logic")]
    cases = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    with tempfile.TemporaryDirectory() as folder, Install(Path(folder)) as install:
        install.last_line("import", *(str(options.data / f"knowledge/{name}.csv") for name in ("terms", "facts")))
        os.environ.update(install.environment, DJANGO_SETTINGS_MODULE="reviewapp.settings")
        django.setup()
        if options.rounds:
            port = install.serve().port
            time_gateways(port, cases, options.rounds)
            time_webhooks(port, cases)
        count_cuts(cases)


if __name__ == "__main__":
    main()
