"""Requests of any size, cut from the corpus. Each starts at another source, so that caches help little."""

from functools import cache
from itertools import count, cycle, groupby, islice
from pathlib import Path

from verification.training.pairs import read_pairs

_STARTS = count(0, 37)


@cache
def _sources(language):
    marked = (m for m in read_pairs(Path(__file__).parents[2] / "corpus/pairs") if m.group.startswith(language))
    return [[m.example().answer for m in group] for _, group in groupby(marked, lambda m: m.group)]


def _cut(pieces, size):
    kept = []
    for piece in pieces:
        if size <= 0:
            break
        kept.append(piece[:size])
        size -= len(piece)
    return kept


def request(language="en", response=400, context=2000, query=80, history=0):
    """Sizes are in characters. The answer is right as far as the context goes."""
    start = next(_STARTS) % len(_sources(language))

    def sources():
        return islice(cycle(_sources(language)), start, None)

    def turns():
        return (turn for source in sources() for turn in source)

    said = _cut((text for turn in turns() for text in (turn.query, turn.response)), history)
    return {
        "response": "".join(_cut((f"{turn.response}\n\n" for turn in turns()), response)),
        "query": "".join(_cut((f"{turn.query} " for turn in turns()), query)),
        "context": _cut((p for source in sources() for p in source[0].context if isinstance(p, str)), context),
        "history": [{"role": role, "content": text} for role, text in zip(cycle(("user", "assistant")), said)],
    }
