"""From what a model wrote to the answer that is checked."""

import re
from dataclasses import replace

from reviewapp.intake import limits
from reviewapp.intake.documents import storable
from reviewapp.intake.orders import Order

_OPENS_THINKING = re.compile(r"\s*<think>")


def without_thinking(text: str) -> str:
    """Some servers leave a model's reasoning before its answer, and some chat templates omit the opening tag."""
    if _OPENS_THINKING.match(text):
        return text.partition("</think>")[2].lstrip()
    thinking, closed, answer = text.partition("</think>\n")
    return answer.lstrip() if closed and "<think>" not in thinking else text


def answered(order: Order, text: str) -> Order | None:
    """None if the model has said nothing to its user. Raises TooLarge."""
    response = storable(without_thinking(text))
    if not response.strip():
        return None
    limits.RESPONSE.check(len(response))
    return replace(order, answer=replace(order.answer, response=response), size=order.size + len(response))
