"""Which parts of a prompt are sources. Taken for one, a persona would make every claim look unsupported."""

import re
from functools import cache

from verification.text.languages import every_pattern
from verification.text.segments import Form, segments

_TAG = re.compile(
    r"<(/?)((?:retrieved[_-]|search[_-])?(?:context|document|doc|passage|source|reference|result|data|article)s?"
    r"|knowledge(?:[_-]base)?)(?:\s[^<>]{0,300})?>",
    re.IGNORECASE,
)
_RULE = re.compile(r"""[-=*#_"'`~\s]*""")
_DIGIT = re.compile(r"\d")
_PLAIN_FACTS = 3  # Sentences with no figure. Fewer describe the bot's employer, and are part of its persona.


def split_passages(text: str) -> tuple[list[str], str]:
    """The passages that are marked by a tag or a heading, and the rest."""
    tagged, rest = _tagged(text)
    headed, rest = _headed(rest)
    passages = [passage.strip() for passage in (*tagged, *headed) if passage.strip()]
    return passages, rest.strip() if passages else text


def states_facts(text: str) -> bool:
    """Whether unmarked text tells the bot about the world, beyond who it is and how to behave."""
    instruction, figure = every_pattern("gateways", "instructions"), every_pattern("gateways", "figures")
    statements = 0
    for segment in segments(text):
        words = segment.span.of(text).lstrip("*_ ")
        under_rules = segment.form is Form.ITEM and every_pattern("gateways", "rule_lists").search(segment.lead[:80])
        instructing = bool(under_rules or instruction.match(words))
        if instructing or segment.form in (Form.HEADING, Form.CODE) or words.endswith((":", "：", "?", "？")):
            continue
        statements += 1
        if statements >= _PLAIN_FACTS or _DIGIT.search(words) or figure.search(words):
            return True
    return False


def _tagged(text: str) -> tuple[list[str], str]:
    """Of several openings the last counts: instructions often name the tag before they use it."""
    found: list[tuple[int, int, int, int]] = []
    opened: dict[str, re.Match[str]] = {}
    for tag in _TAG.finditer(text):
        if not tag[1]:
            opened[tag[2].lower()] = tag
        elif opening := opened.pop(tag[2].lower(), None):
            found.append((*opening.span(), *tag.span()))
    passages, rest, done = [], [], 0
    for start, inner_start, inner_end, end in sorted(found):
        if start >= done:
            passages += _TAG.split(text[inner_start:inner_end])[:: _TAG.groups + 1]
            rest.append(text[done:start])
            done = end
    return passages, "".join([*rest, text[done:]])


def _headed(text: str) -> tuple[list[str], str]:
    """A passage runs from its heading to the question or the instructions that follow it."""
    passages: list[list[str]] = []
    rest: list[str] = []
    inside = False
    for line in text.split("\n"):
        if heading := _heading("passage_headings").match(line):
            passages.append([line[heading.end() :]])
            inside = True
        elif heading := _heading("question_headings").match(line):
            rest.append(line[heading.end() :])
            inside = False
        elif inside and not every_pattern("gateways", "after_passages").match(line):
            passages[-1].append("" if _RULE.fullmatch(line) else line)
        else:
            rest.append(line)
            inside = False
    return ["\n".join(lines) for lines in passages], "\n".join(rest)


@cache
def _heading(words: str) -> re.Pattern[str]:
    names = every_pattern("gateways", words).pattern
    return re.compile(rf"[#*【\[ ]{{0,8}}{names}(?: ?\d{{1,3}})?(?:[*】\]]{{0,2}}(?:[:：]\**|\.?\s*$)|[】\]])", re.I)
