"""The one HTTP client. It follows no redirect, keeps no cookie, never retries, and bounds each call in time and size.

A socket's timeout starts again with every byte, so a server that trickles would never trip it. Calls therefore run
on an event loop in a thread of its own, where one deadline covers the name lookup, the connection and the whole reply.
"""

import asyncio
import logging
import os
import ssl
import threading
import time
from collections.abc import AsyncIterator, Coroutine, Iterator, Mapping
from concurrent.futures import Future
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import TYPE_CHECKING, Any

from reviewapp.outbound.addresses import origin
from reviewapp.outbound.replies import CallFailed, Cause, Head, Reply

if TYPE_CHECKING:
    import httpx


logging.getLogger("httpx").setLevel(logging.WARNING)  # It logs each address, which may hold a key or a user's id.


@dataclass(frozen=True, slots=True, repr=False)
class Call:
    url: str
    seconds: float  # For all of it.
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = None
    most_bytes: int = 2_000_000


@dataclass(frozen=True, slots=True)
class Stream(Head):
    chunks: Iterator[bytes]  # As they arrive. Raises CallFailed.


def send(call: Call) -> Reply:
    """A reply of any status is returned. Raise CallFailed if there is none."""
    return start(call).result()


def start(call: Call) -> Future[Reply]:
    """As `send`, without waiting, so that several calls can run at once."""
    return _session().run(_fetch(call))


@contextmanager
def stream(call: Call) -> Iterator[Stream]:
    session, deadline = _session(), time.monotonic() + call.seconds
    response = session.run(_open(call, deadline)).result()
    pieces = _pieces(response, call.most_bytes)
    try:
        chunks = iter(lambda: session.run(_next(pieces, deadline)).result(), None)
        yield Stream(response.status_code, response.headers, chunks)
    finally:
        session.run(response.aclose()).result()


def prepare() -> None:
    """Set the client up now, so that no call's deadline pays for it."""
    _session()


async def _fetch(call: Call) -> Reply:
    deadline = time.monotonic() + call.seconds
    response = await _open(call, deadline)
    try:
        async with _bounded(deadline):
            body = b"".join([piece async for piece in _pieces(response, call.most_bytes)])
    finally:
        await response.aclose()
    return Reply(response.status_code, response.headers, body)


async def _open(call: Call, deadline: float) -> httpx.Response:
    http = _session().http
    async with _bounded(deadline):
        origin(call.url)
        request = http.build_request(call.method, call.url, headers=call.headers, content=call.body)
        return await http.send(request, stream=True)


async def _pieces(response: httpx.Response, most_bytes: int) -> AsyncIterator[bytes]:
    async for piece in response.aiter_bytes():
        if (most_bytes := most_bytes - len(piece)) < 0:
            raise CallFailed(Cause.TOO_LARGE)
        yield piece


async def _next(pieces: AsyncIterator[bytes], deadline: float) -> bytes | None:
    async with _bounded(deadline):
        return await anext(pieces, None)


@asynccontextmanager
async def _bounded(deadline: float) -> AsyncIterator[None]:
    import httpx

    try:
        async with asyncio.timeout(deadline - time.monotonic()):
            yield
    except TimeoutError:
        raise CallFailed(Cause.TIMEOUT) from None
    except httpx.DecodingError:
        raise CallFailed(Cause.MALFORMED) from None
    except httpx.HTTPError, httpx.InvalidURL, OSError, ValueError:
        raise CallFailed(Cause.UNREACHABLE) from None


class _Session:
    def __init__(self) -> None:
        import anyio
        import httpx

        self.pid, self.loop = os.getpid(), asyncio.new_event_loop()
        self.http = httpx.AsyncClient(
            headers={"User-Agent": "Anchorwatch", "Accept-Encoding": "identity"},
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            verify=ssl.create_default_context(),
            timeout=None,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=32, keepalive_expiry=4),
            mounts={f"all://{host}": None for host in ("localhost", "127.0.0.1", "[::1]")},  # Never by a proxy.
        )
        threading.Thread(target=self.loop.run_forever, name="outbound", daemon=True).start()
        self.run(anyio.sleep(0)).result()  # It imports its backend on first use.

    def run[T](self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self.loop)


_current: _Session | None = None
_starting = threading.Lock()


def _session() -> _Session:
    """One for each process: a thread does not outlive a fork."""
    global _current
    with _starting:
        if _current is None or _current.pid != os.getpid():
            _current = _Session()
        return _current
