"""What only a model can tell: whether other words are on the same topic, or make the same claim."""

from verification.inquiry import Inquiry
from verification.knowledge.rules import Mistake


def same_topic(mistake: Mistake, sentence: str, inquiry: Inquiry) -> bool:
    return True


def asserts(mistake: Mistake, sentence: str, inquiry: Inquiry) -> bool:
    reader = inquiry.tools.models.reader
    if reader.read(sentence, mistake.said).overall > 0:
        return False
    return not mistake.instead or reader.read(sentence, mistake.instead).overall > 0
