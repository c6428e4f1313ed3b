import re
from collections import Counter
from functools import cache

from verification.text.languages.pack import LANGUAGES, LETTER, UNDETERMINED, Language

_SAMPLE = 2000
_CODE = re.compile(r"```.*?```|`[^`\n]*`|https?://\S+", re.DOTALL)
_HAN = re.compile("[一-鿿]")
_KANA_OR_HANGUL = re.compile("[ぁ-ヺ가-힣]")
_OTHER_LETTER = re.compile(f"[^\\W\\d_一-鿿{LETTER}Α-ω²³¹º½¼¾]")
_WORD = re.compile(f"[{LETTER}]+")


@cache
def _speakers() -> dict[str, list[str]]:
    speakers: dict[str, list[str]] = {}
    for pack in (*LANGUAGES, Language(UNDETERMINED)):
        for word in pack.words("language", "common"):
            speakers.setdefault(word, []).append(pack.code)
    return speakers


def detect(*texts: str) -> Language:
    """The language of the first text that shows one, so that a bare "42" takes its query's. Else English."""
    return Language(next(filter(None, map(_code, texts)), "en"))


def _code(text: str) -> str | None:
    text = _CODE.sub(" ", text[:_SAMPLE])
    han, words = len(_HAN.findall(text)), _WORD.findall(text.lower())
    other = len(_OTHER_LETTER.findall(text))
    if len(_KANA_OR_HANGUL.findall(text)) > han / 5 or other > han + len(words) / 2:
        return UNDETERMINED
    speakers = _speakers()
    votes = Counter(code for word in words for code in speakers.get(word, ()))
    best = max(votes, key=lambda code: (votes[code], code == "en", code != UNDETERMINED), default=None)
    # Chinese borrows names and units from English, but not its small words.
    if han > (3 * votes[best] if best else 0) and han > len(words) / 4:
        return "zh"
    if best and (best == "en" or votes[best] > 1 or not "".join(words).isascii()):
        return best
    return UNDETERMINED if len(words) > 6 and not "".join(words).isascii() else None
