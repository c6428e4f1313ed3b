"""The one condition format of rules and gates: a JSON tree, which is never run as code.

A node is {"all": [...]}, {"any": [...]}, {"not": node} or {"field": ..., "op": ..., "value": ...}.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from verification.knowledge.comparisons import build_test, pattern_of
from verification.text.spans import Span

Fields = Mapping[str, Any]
_Node = Callable[[Fields], bool | None]

_DEEPEST = 8
_MOST_TESTS = 100


class Condition:
    def __init__(self, tree: Any) -> None:
        """Raises ValueError, with the cause, for a tree that is not well formed."""
        self.tree = tree
        self._root = _build(tree, 0)
        leaves = list(_leaves(tree, wanted=True))
        if len(leaves) > _MOST_TESTS:
            raise ValueError(f"a condition holds at most {_MOST_TESTS} tests")
        self.fields = tuple(dict.fromkeys(leaf["field"] for leaf, _ in leaves))
        patterns = ((leaf["field"], pattern_of(leaf["op"], leaf.get("value"))) for leaf, wanted in leaves if wanted)
        self._patterns = [(field, pattern) for field, pattern in patterns if pattern]

    def holds(self, fields: Fields) -> bool | None:
        """A test of an absent field is false. None means that the outcome rests on a value that cannot be read."""
        return self._root(fields)

    def spans(self, field: str, text: str) -> list[Span]:
        """The words in `text` that this condition looks for in `field`, in text order."""
        return sorted({span for name, pattern in self._patterns if name == field for span in pattern.spans(text)})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Condition) and self.tree == other.tree

    def __hash__(self) -> int:
        return hash(self.fields)

    def __repr__(self) -> str:
        return f"Condition({self.tree!r})"

    def __reduce__(self) -> tuple[type[Condition], tuple[Any]]:
        return Condition, (self.tree,)


def _build(tree: Any, depth: int) -> _Node:
    if depth > _DEEPEST:
        raise ValueError(f"a condition nests at most {_DEEPEST} deep")
    match tree:
        case {"all": [_, *_] as parts} if len(tree) == 1:
            every = [_build(part, depth + 1) for part in parts]
            return lambda fields: _combine((node(fields) for node in every), settled_by=False)
        case {"any": [_, *_] as parts} if len(tree) == 1:
            some = [_build(part, depth + 1) for part in parts]
            return lambda fields: _combine((node(fields) for node in some), settled_by=True)
        case {"not": part} if len(tree) == 1:
            inner = _build(part, depth + 1)
            return lambda fields: None if (outcome := inner(fields)) is None else not outcome
        case {"field": str(field), "op": op, **rest} if rest.keys() <= {"value"}:
            test = build_test(op, rest.get("value"))
            every_item = op == "ne"
            return lambda fields: _combine(map(test, _values_at(field, fields)), settled_by=not every_item, empty=False)
    raise ValueError('a condition is {"all": […]}, {"any": […]}, {"not": …} or {"field": …, "op": …, "value": …}')


def _combine(outcomes: Iterable[bool | None], *, settled_by: bool, empty: bool = False) -> bool | None:
    seen = set()
    for outcome in outcomes:
        if outcome is settled_by:
            return settled_by
        seen.add(outcome)
    if not seen:
        return empty
    return None if None in seen else not settled_by


def _values_at(path: str, fields: Fields) -> list[Any]:
    """A list is tested item by item. Null and empty text count as absent."""
    found: list[Any] = [fields]
    for key in path.split("."):
        inner = (holder.get(key) for holder in found if isinstance(holder, Mapping))
        found = [item for value in inner for item in (value if isinstance(value, list | tuple) else [value])]
    return [value for value in found if value is not None and value != ""]


def _leaves(tree: dict[str, Any], *, wanted: bool) -> Iterator[tuple[dict[str, Any], bool]]:
    if "field" in tree:
        yield tree, wanted
    elif "not" in tree:
        yield from _leaves(tree["not"], wanted=not wanted)
    else:
        for part in tree.get("all") or tree["any"]:
            yield from _leaves(part, wanted=wanted)
