"""One request, as each of its parts grows."""

import json
import subprocess
import sys
from functools import partial

from benchmarks.features.texts import request
from benchmarks.features.timing import Row, cost_of, growth

ROUNDS = 3


def _scaled(feature, interface, send, part, size, rounds=ROUNDS, **fixed):
    send(request(**fixed | {part: 40}))  # Patterns and templates compile on first use.
    costs = []
    for scale, times in ((1, rounds), (10, 1)):
        requests = iter([request(**fixed | {part: scale * size}) for _ in range(times)])
        costs.append(cost_of(lambda ready=requests: send(next(ready)), times))
    return growth(feature, interface, size, "characters", *costs)


def _many(feature, interface, send, size):
    batches = ([request(response=150, context=0) for _ in range(scale * size)] for scale in (1, 10))
    return growth(feature, interface, size, "answers", *(cost_of(partial(send, batch)) for batch in batches))


def rows(product):
    for language, name, size in (("en", "English", 400), ("zh", "Chinese", 150)):
        verify = partial(_scaled, interface="API", send=product.verify, language=language)
        yield verify(f"Answer, {name}, no context", part="response", size=size, context=0)
        yield verify(f"Answer, {name}", part="response", size=size, context=5 * size)
        yield verify(f"Context, {name}", part="context", size=5 * size, response=size)
    yield _scaled("Query", "API", product.verify, "query", 200)
    yield _scaled("Conversation", "API", product.verify, "history", 1000)
    yield _scaled("Anchoring a query", "API", partial(product.post, "/api/v1/anchor"), "query", 200, context=0)
    for interface, send in {
        "OpenAI proxy": product.proxy,
        "OpenAI proxy, streamed": partial(product.proxy, stream=True),
        "LiteLLM": product.litellm,
        "Dify": product.dify,
        "Playground page": product.playground,
    }.items():
        yield _scaled("Answer, English", interface, send, "response", 400, rounds=1)

    def submit(batch):
        product.post("/api/v1/submissions", batch)
        product.finish_jobs()

    def run(command, batch):
        cases = product.file(".jsonl", "\n".join(map(json.dumps, batch)))
        product.command(command, cases, "--out", product.file(""), "--processes", 1)

    product.finish_jobs()
    yield _many("A batch, until checked", "API", submit, 10)
    yield _many("A file of cases", "`check`", partial(run, "check"), 10)
    yield _many("A file of cases", "`evaluate`", partial(run, "evaluate"), 10)
    for feature, *words in (("Help", "--help"), ("A command with no model", "key", "list")):
        start = partial(subprocess.check_output, [sys.executable, "-m", "reviewapp", *words])
        yield Row(f"{feature}, as a new process", f"`{' '.join(words)}`", "", cost_of(start, ROUNDS), None, "")
