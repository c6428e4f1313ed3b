"""Apps above this one hear of decisions through a module of theirs named `decisions`."""

from collections.abc import Callable
from functools import cache

from django.utils.module_loading import autodiscover_modules

from reviewapp.review.models import Decision

Listener = Callable[[Decision], None]

_listeners: list[Listener] = []


def on_decision(listener: Listener) -> Listener:
    """It runs in the decision's transaction, for every decision: `decision.final` tells which ones settle an answer."""
    _listeners.append(listener)
    return listener


def announce(decision: Decision) -> None:
    _discover()
    for listener in _listeners:
        listener(decision)


@cache
def _discover() -> None:
    autodiscover_modules("decisions")
