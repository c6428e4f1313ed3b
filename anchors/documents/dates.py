"""When a document was adopted, when it says that it takes effect, and what it says that it repeals."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import PurePosixPath

from anchors.documents.blocks import Block
from anchors.documents.sections import Draft
from verification.text.normalise import fold
from verification.values import Moment, read_values

_ADOPTION = re.compile(
    r"^\(?(?:根据)? ?\d{4} ?年.*(?:通过|修正|修订|公布|发布)|^(?:核准|修改|修订|发布|更新|批准)日期|^[\d 年月日]+$"
    r"|(?i:^of \d|as amended through|^(?:revised|issued|adopted|(?:last )?updated|date)\b)"
)
_DAY = r"[\d〇一二三四五六七八九十 ]{4,6}年[^,，。;；]{3,10}日"
_ENGLISH_DAY = r"\d\d? \w+ \d{4}|\w+ \d\d?, \d{4}|\d{4}-\d\d-\d\d"
_EFFECT = re.compile(
    rf"(?P<day>{_DAY}) ?起? ?(?:施行|实施|生效|执行)(?![的后前之])"
    rf"|(?:生效|施行|实施)日期:? ?(?P<labelled>{_DAY}|[\d/-]{{8,10}})"
    rf"|(?i:shall apply from|(?:enters?|comes?) into force on|takes? effect on|effective(?: date| from| as of| on)?:?)"
    rf" (?P<english>{_ENGLISH_DAY})"
)
_REPEAL = re.compile(r"[^。\n]*(?:同时|即行|一并)废止")
_REPEALED_TITLE = re.compile(r"《((?:[^《》]|《[^《》]*》)+)》")
_ENGLISH_REPEAL = re.compile(r"(?m)(?:^|\. )(?:The )?([A-Z][^.\n]{3,100}?) is (?:hereby )?repealed")
_VERSION = re.compile(r"(?im)^(?:version|版本号?):? ?v?(\d[\w.]*)|(?:^|[\s_(-])v(\d+(?:\.\d+)*)\)?$")
_DAY_IN_NAME = re.compile(r"((?:19|20)\d\d)-?(\d\d)-?(\d\d)")
_YEAR_IN_NAME = re.compile(r"[(_ -]((?:19|20)\d\d)(?!\d)")
_CLOSING_SECTIONS = 6
_FRONT_LINES = 40


@dataclass(frozen=True, slots=True)
class Dates:
    version: str
    adopted: date | None
    effective: date | None
    closes: bool  # It ends with a clause on taking effect, so this file has the work's end.
    repeals: list[dict[str, str]]  # Each a title, and the clause that says so.


def dates_of(preamble: Sequence[Block], drafts: Sequence[Draft], file_name: str) -> Dates:
    front = [fold(block.text[:2000]) for block in preamble[:_FRONT_LINES]] or [""]
    ending = "\n".join(draft.text for draft in ([d for d in drafts if d.label] or drafts)[-_CLOSING_SECTIONS:])
    name = fold(PurePosixPath(file_name).stem)
    stated = _days(_EFFECT.sub("", line) for line in front if _ADOPTION.search(line))
    # A header can leave out the last amendment, whose day then stands in brackets in the name.
    adopted = max(stated + (_day_in(name) if "(" in name or not stated else []), default=None)
    effects = _days(found[found.lastgroup or 0] for text in (*front, fold(ending)) for found in _EFFECT.finditer(text))
    # An amended law keeps its first day of effect, which is not that of the amendment.
    effective = max((day for day in effects if not adopted or day >= adopted), default=None)
    closes = bool(re.search(r"起?(?:施行|生效|实施)[。，,]|into force|takes? effect", ending[-600:]))
    return Dates(_version(front, name, adopted), adopted, effective, closes, _repeals(ending))


def _days(texts: Iterable[str]) -> list[date]:
    values = (value for text in texts for value in read_values(re.sub(r"(?<=[\d年月]) (?=[\d年月日])", "", text)))
    return [value.date for value in values if isinstance(value, Moment) and value.date]


def _day_in(name: str) -> list[date]:
    return _days("-".join(found.groups()) for found in _DAY_IN_NAME.finditer(name))


def _version(front: Sequence[str], name: str, day: date | None) -> str:
    if named := _VERSION.search("\n".join((*front[:8], name))):
        return (named[1] or named[2])[:40]
    year = _YEAR_IN_NAME.search(front[0]) or _YEAR_IN_NAME.search(name)
    return day.isoformat() if day else year[1] if year else ""


def _repeals(ending: str) -> list[dict[str, str]]:
    found = [
        (title, clause)
        for clause in _REPEAL.findall(ending if "废止" in ending else "")
        for title in _REPEALED_TITLE.findall(clause)
    ]
    found += [(clause[1], clause[0].lstrip(". ")) for clause in _ENGLISH_REPEAL.finditer(ending)]
    return [{"title": title, "clause": clause} for title, clause in dict(found).items()]
