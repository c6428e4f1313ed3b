import errno
import socket
import time
from argparse import ArgumentTypeError
from typing import NamedTuple

from django.core.management.base import CommandError

_PATIENCE = 4  # Seconds. A server that has just been stopped may hold its port a moment longer.


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Address:
        host, _, port = text.rpartition(":")
        if not (port.isdecimal() and 0 < int(port) < 65536):
            raise ArgumentTypeError(f"{text!r} is not HOST:PORT, such as 127.0.0.1:8000")
        return cls(host or "127.0.0.1", int(port))

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @property
    def url(self) -> str:
        return f"http://{'127.0.0.1' if self.host in ('0.0.0.0', '[::]') else self.host}:{self.port}"

    def require_free(self) -> None:
        family = socket.AF_INET6 if self.host.startswith("[") else socket.AF_INET
        limit = time.monotonic() + _PATIENCE
        while True:
            try:
                return socket.create_server((self.host.strip("[]"), self.port), family=family).close()
            except OSError as error:
                if error.errno != errno.EADDRINUSE or time.monotonic() > limit:
                    raise CommandError(f"Cannot listen on {self}: {error.strerror}. Choose with --bind.") from None
                time.sleep(0.2)
