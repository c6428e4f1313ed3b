"""Real HTTP and SMTP servers on loopback, that behave as a test tells them to."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from aiosmtpd.controller import Controller

from tests.installs import free_port


@dataclass
class Received:
    method: str
    target: str
    headers: object
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return {name: values[0] for name, values in parse_qs(urlsplit(self.target).query).items()}

    def json(self):
        return json.loads(self.body)


@dataclass
class Says:
    """`body` is bytes, any JSON, or an iterator of bytes, which is sent piece by piece with `pause` before each."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    after: float = 0
    pause: float = 0
    hang_up: bool = False


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.received.append(received := Received(self.command, self.path, self.headers, body))
        says = server.says(received) if callable(server.says) else server.says
        if not server.closing.wait(says.after) and not says.hang_up:
            with suppress(OSError):
                self._send(says)

    do_POST = do_CONNECT = do_GET

    def _send(self, says):
        streams = hasattr(says.body, "__next__")
        whole = says.body if streams or isinstance(says.body, bytes) else json.dumps(says.body).encode()
        self.send_response(says.status)
        for name, value in (({} if streams else {"Content-Length": len(whole)}) | says.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for piece in whole if streams else [whole]:
            if self.server.closing.wait(says.pause):
                return
            self.wfile.write(piece)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


@contextmanager
def http_server(says=None):
    """Has `url`, `received`, and `says`: a Says, or a function from a Received to one."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.says, server.received, server.closing = says or Says({}), [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


class _Inbox(list):
    refusal = None

    async def handle_DATA(self, server, session, envelope):
        if not self.refusal:
            self.append(message_from_bytes(envelope.content, policy=policy.default))
        return self.refusal or "250 OK"


@contextmanager
def smtp_server(settings):
    """The list of messages that arrive. Set its `refusal` to a reply such as "451 Try later"."""
    controller = Controller(inbox := _Inbox(), hostname="127.0.0.1", port=free_port(), server_hostname="localhost")
    controller.start()
    settings.MAILERS = {"default": {"OPTIONS": {"host": "127.0.0.1", "port": controller.port}}}
    try:
        yield inbox
    finally:
        controller.stop()
