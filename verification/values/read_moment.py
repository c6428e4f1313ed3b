import re
from functools import cache

from verification.text.languages import alternation
from verification.text.spans import Span
from verification.values.moment import NOON, Moment
from verification.values.numerals import parse_number
from verification.values.vocabulary import Vocabulary

_YEAR = "(?P<year>(?:1[5-9]|2[01])[0-9]{2})(?![0-9])"
_SMALL = "(?:[0-9]{1,2}|[一二两三四五六七八九十零]{1,3})"
_HAN_YEAR = "(?P<year>[12][0-9]{3}|[一二][〇零一二三四五六七八九]{3}) ?年"
_HAN_DAY = f"(?P<day>{_SMALL}) ?[日号]"
_DAY = "(?P<day>[0-9]{1,2}(?:st|nd|rd|th)?)(?![0-9:]|[.,][0-9])"
_SLASHED = "(?P<{}>[0-9]{{1,2}})(?P<mark>[/.-])(?P<{}>[0-9]{{1,2}})(?P=mark)" + _YEAR.replace("{2}", "{{2}}")
_LIMITS = {
    "year": range(1000, 2200),
    "month": range(1, 13),
    "day": range(1, 32),
    "hour": range(25),
    "minute": range(60),
}
_QUARTERS = {"半": 30, "一刻": 15, "三刻": 45}
_RANGE = re.compile(" ?(?:[-–—~至到和或、]|to|and) ?")
_BARE_DAY = re.compile(f"{_DAY}(?! ?[A-Za-z一-鿿])")
_DAY_NUMBER = re.compile("(?<![第路街道巷弄])[0-9]{1,2}号(?=[前后之能到发开当起是才早晚上下中凌半夜就再扣，。]|$)")
_GOES_ON = re.compile(r"[0-9〇零一二两三四五六七八九十]{1,4}(?:[-/.:][0-9]| ?[年月点时]|\.? ?[A-Za-z])")


class _Calendar:
    def __init__(self, words: Vocabulary) -> None:
        self.months, self.weekdays = (self._numbered(words, key) for key in ("months", "weekdays"))
        month, of = f"(?P<month>{alternation(self.months)})", words.any("dates", "of")
        year = f"(?:\\.?,? (?:{of} )?{_YEAR}(?!-[01]))?"
        half = f"(?P<morning>{_glued(words, 'morning')})|(?P<afternoon>{_glued(words, 'afternoon')})"
        orders = [("month", "day"), ("day", "month")][:: -1 if words.language.get("dates", "day_first") else 1]
        self.numeric = [
            re.compile(pattern, re.IGNORECASE)
            for pattern in (
                f"{_YEAR}(?P<mark>[-/.])(?P<month>[0-9]{{1,2}})(?P=mark)(?P<day>[0-9]{{1,2}})(?![0-9])",
                f"{_HAN_YEAR}(?: ?(?P<month>{_SMALL}) ?月份?(?: ?{_HAN_DAY})?)?",
                f"(?P<month>{_SMALL}) ?月(?!龄)份?(?: ?{_HAN_DAY})?",
                *(_SLASHED.format(*order) for order in orders),
                f"{_DAY}\\.? (?:{of} )?{month}{year}",
                f"(?P<hour>[0-9]{{1,2}})(?:[:.](?P<minute>[0-9]{{2}}))?(?::[0-9]{{2}})? ?(?:{half})",
                f"(?P<hour>[0-9]{{1,2}})(?:[:.](?P<minute>[0-9]{{2}}))? {words.any('dates', 'oclock')}",
                "(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::[0-9]{2})?(?![0-9])",
                f"(?P<hour>{_SMALL}) ?(?P<han>[点时])[钟整]?(?:(?P<quarter>半|[一三]刻)|(?P<minute>{_SMALL})分?)?",
            )
        ]
        hours = alternation(word for word, number in words.table("numbers", "words").items() if 0 < number <= 12)
        pasts, oclock = alternation(words.table("dates", "past")), words.any("dates", "oclock")
        self.spelled = re.compile(f"(?:(?P<past>{pasts}) )?(?P<hour>{hours})(?: (?:{half}|{oclock}))?", re.IGNORECASE)
        self.named = re.compile(f"{month}(?:\\.? {_DAY})?{year}", re.IGNORECASE)
        self.weekday = re.compile(alternation(self.weekdays), re.IGNORECASE)
        self.year = re.compile(f"{_YEAR}(?![.,][0-9]| ?[%元])")
        self.day = re.compile(_HAN_DAY)
        self.ordinal_day = re.compile(f"{_DAY}(?<=[a-z])(?= of | *[.,;)]|$)")

    @staticmethod
    def _numbered(words: Vocabulary, key: str) -> dict[str, int]:
        tables = (pack.get("dates", key) or () for pack in words.packs)
        return {name.lower(): number for table in tables for number, names in enumerate(table) for name in names}


def _glued(words: Vocabulary, key: str) -> str:
    """In "5pm" no gap stands before the word. Chinese puts these words first, so they are left out."""
    return alternation(word for word in words.words("dates", key) if word[0] < "一")


calendar = cache(_Calendar)


def read_numeric_moment(text: str, start: int, words: Vocabulary, previous: object) -> Moment | None:
    patterns = calendar(words)
    if _GOES_ON.match(text, start):
        for pattern in patterns.numeric:
            if (found := pattern.match(text, start)) and (moment := _moment(found, words)):
                return moment
    if (found := patterns.year.match(text, start)) and words.before("dates", "before_date")(text, start):
        return None if words.unit.match(text, found.end()) else _moment(found, words)
    found = patterns.day.match(text, start) or patterns.ordinal_day.match(text, start)
    if found and (words.before("dates", "before_day")(text, start) or _DAY_NUMBER.match(text, start)):
        return _moment(found, words)
    if isinstance(previous, Moment) and previous.day and _RANGE.fullmatch(text, previous.span.end, start):
        found = patterns.day.match(text, start) or _BARE_DAY.match(text, start)
        if found and (moment := _moment(found, words)):
            moment.year, moment.month = previous.year, previous.month
            return moment
    return None


def read_named_moment(text: str, start: int, words: Vocabulary) -> Moment | None:
    patterns = calendar(words)
    if found := patterns.weekday.match(text, start):
        if _is_weekday(found, text, words):
            span = Span(*found.span())
            return Moment(
                span=span, text=found[0], language=words.language, weekday=patterns.weekdays[found[0].lower()]
            )
    elif found := patterns.named.match(text, start):
        alone = not found["day"] and not found["year"]
        if found[0].lower() in words.words("dates", "doubtful") or (not alone and found["month"] in ("may", "march")):
            sure = found[0][0].isupper() and words.before("dates", "before_date")(text, start)
            return _moment(found, words) if sure else None
        return _moment(found, words)
    elif found := words.after("dates", "times").match(text, start):
        minutes = words.table("dates", "times")[found[1].lower()]
        return Moment(span=Span(*found.span()), text=found[0], language=words.language, minutes=minutes)
    return None


def read_spelled_time(text: str, start: int, words: Vocabulary) -> Moment | None:
    """ "Eight in the evening", "half past six"."""
    found = calendar(words).spelled.match(text, start)
    if not found or found[0] == found["hour"]:
        return None
    if not found["past"] and not words.before("dates", "before_hour")(text, start):  # "Take two in the morning".
        return None
    half, hour = found["morning"] or found["afternoon"], words.table("numbers", "words")[found["hour"].lower()]
    past = words.table("dates", "past")[found["past"].lower()] if found["past"] else 0
    minutes = (hour % 12 * 60 + past + NOON * bool(found["afternoon"])) % (2 * NOON)
    moment = Moment(span=Span(*found.span()), text=found[0], language=words.language, minutes=minutes)
    moment.ambiguous, moment.confidence = not half, 0.9
    return moment


def _is_weekday(found: re.Match[str], text: str, words: Vocabulary) -> bool:
    if found[0].isascii():
        beside = text[max(0, found.start() - 1) : found.end() + 1]
        return found[0].lower() not in words.words("dates", "doubtful") or (
            found[0].istitle() and bool(set(beside) & set("-–,"))
        )
    return not re.match("[次片粒剂天针遍十个]|小时", text[found.end() : found.end() + 2])  # 每周三次.


def _moment(found: re.Match[str], words: Vocabulary) -> Moment | None:
    groups = found.groupdict()
    numbers = {part: _number(groups[part], words) for part in _LIMITS if groups.get(part)}
    if not all(number in _LIMITS[part] for part, number in numbers.items()):
        return None
    moment = Moment(span=Span(*found.span()), text=found[0], language=words.language)
    moment.parts = {part: Span(*found.span(part)) for part in numbers}
    if "hour" in numbers:
        return _clock(moment, numbers, found, words)
    moment.year, moment.month, moment.day = numbers.get("year"), numbers.get("month"), numbers.get("day")
    year_last = groups.get("mark") and found.start("year") > found.start()
    moment.ambiguous = bool(year_last) and not words.language.get("dates", "day_first") and numbers["day"] <= 12
    return moment


def _number(written: str, words: Vocabulary) -> int:
    if (month := calendar(words).months.get(written.lower())) is not None:
        return month + 1
    number = parse_number(written.lower().rstrip("stndrh"))
    return -1 if number is None else int(number)


def _clock(moment: Moment, numbers: dict[str, int], found: re.Match[str], words: Vocabulary) -> Moment | None:
    groups, text, start = found.groupdict(), found.string, found.start()
    hour, half = numbers["hour"], next((name for name in ("morning", "afternoon") if groups.get(name)), "")
    if half:
        moment.parts["half"] = Span(*found.span(half))
    for name in () if half else ("morning", "afternoon"):
        if (word := words.before("dates", name)(text, start)) and word[0] >= "一":
            half, moment.span = name, Span(start - len(word), found.end())
            moment.parts["half"], moment.text = Span(moment.span.start, start), moment.span.of(text)
    if groups.get("han") and not half and not groups["hour"].isdigit():
        decimal = groups["minute"] and "十" not in groups["minute"] and not found[0].endswith("分")
        if decimal or groups["han"] == "时" or not (hour > 1 or groups["quarter"] or found[0].endswith("钟")):
            return None  # 三点五 is 3.5, and 一点 a little.
        moment.confidence = 0.8
    if half and hour <= 12 and not (hour == 11 and moment.text.startswith("中午")):
        hour = hour % 12 + 12 * (half == "afternoon" and not (hour == 12 and moment.text[0] in "晚夜"))
    moment.minutes = (hour * 60 + numbers.get("minute", _QUARTERS.get(groups.get("quarter") or "", 0))) % (2 * NOON)
    moment.ambiguous = not half and 0 < hour <= 12 and groups["hour"][0] != "0"
    return moment
