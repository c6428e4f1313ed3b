from datetime import date

import pytest

from verification.answer import Answer
from verification.inquiry import Inquiry
from verification.knowledge.base import Knowledge
from verification.tools import Tools


@pytest.fixture
def tools(models):
    return Tools(models, date(2026, 6, 1))


@pytest.fixture
def inquire(tools):
    def make(response, *context, query="", knowledge=None, **request):
        return Inquiry(Answer(response, query, context, **request), knowledge or Knowledge(), tools)

    return make
