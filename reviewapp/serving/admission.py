"""The WSGI application behind a line of turns."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from typing import Any

from django.http import StreamingHttpResponse

from reviewapp.problems import RETRY_SECONDS, problem
from reviewapp.turns import NO_TURN, Line, Overloaded

Application = Callable[..., Any]

_REFUSAL = json.dumps(problem("The service is overloaded. Try again shortly.")).encode()
_HEADERS = {"Content-Type": "application/json", "Content-Length": str(len(_REFUSAL)), "Retry-After": str(RETRY_SECONDS)}


def admitting(application: Application, line: Line) -> Application:
    def serve(environ: dict[str, Any], start_response: Callable[..., object]) -> Any:
        path = environ["PATH_INFO"]
        if path == "/livez":
            return application(environ, start_response)
        with ExitStack() as turn:
            try:
                turn.enter_context(line.turn(urgent=path == "/healthz"))
            except Overloaded:
                if path == "/gateways/dify":  # It would take a refusal as leave to show the unchecked answer.
                    return application(environ | {NO_TURN: True}, start_response)
                start_response("503 Service Unavailable", list(_HEADERS.items()))
                return [_REFUSAL]
            response = application(environ, start_response)
            # A streamed export reads the database as it is sent.
            return _Streamed(response, turn.pop_all()) if getattr(response, "streaming", False) else response

    return serve


class _Streamed(Iterable[bytes]):
    def __init__(self, response: StreamingHttpResponse, turn: ExitStack) -> None:
        self._response = turn.enter_context(closing(response))
        self.close = turn.close

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._response)
