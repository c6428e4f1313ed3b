"""A number written the way that another one was."""

import re
from fractions import Fraction

from verification.text.languages import Language
from verification.values.numerals import HAN_NUMERAL, chinese_numeral, decimal_mark_of, decimal_text, parse_number
from verification.values.vocabulary import vocabulary

_DIGITS = re.compile(r"([0-9](?:[0-9.,]| (?=[0-9]))*)(.*)", re.DOTALL)
_CAPITALS = str.maketrans("一二三四五六七八九十百千", "壹贰叁肆伍陆柒捌玖拾佰仟")


def write_like(amount: Fraction, model: str, model_amount: Fraction, language: Language, *, measured: bool) -> str:
    """`measured` says that a unit follows: 两天 and $2,500, but 第二 and port 2500."""
    if amount < 0:
        return "-" + write_like(-amount, model, model_amount, language, measured=measured)
    model = model.removeprefix("-")
    if found := _DIGITS.fullmatch(model):
        digits, suffix = found.groups()
        plain = parse_number(digits, vocabulary(language).decimal_mark)
        scale = abs(model_amount) / plain if plain and suffix else Fraction(1)
        if scale.denominator == 1 and amount >= scale / 10 and (amount / scale * 1000).denominator == 1:
            return _digits(amount / scale, digits, language, measured) + suffix
        return _digits(amount, digits if not suffix else "1", language, measured)
    if model[:1] in HAN_NUMERAL + "半":
        return _chinese(amount, model, measured)
    spelled = _words(amount, language) or _digits(amount, "1", language, measured)
    return spelled.capitalize() if model[:1].isupper() else spelled


def _digits(amount: Fraction, model: str, language: Language, measured: bool) -> str:
    mark = decimal_mark_of(model, vocabulary(language).decimal_mark)
    model_whole, _, model_decimals = model.partition(mark)
    padded = (len(model_decimals) == 2 and measured) or (model_decimals.endswith("0") and len(model_decimals) < 3)
    whole, _, decimals = decimal_text(amount, len(model_decimals) if padded else 0).partition(".")
    group = next((character for character in model_whole if not character.isdigit()), "")
    if not group and len(model_whole) < 4 and measured:
        group = language.get("numbers", "group_mark") or ""
    return f"{int(whole):,}".replace(",", group) + (mark + decimals if decimals else "")


def _chinese(amount: Fraction, model: str, measured: bool) -> str:
    whole, _, decimals = decimal_text(amount).partition(".")
    text = chinese_numeral(int(whole)) + ("点" if decimals else "") + "".join(chinese_numeral(int(d)) for d in decimals)
    if set(model) & set("壹贰叁肆伍陆柒捌玖拾佰仟"):
        return text.translate(_CAPITALS)
    return re.sub("^二(?=[千万亿]|$)", "两", text) if measured and not re.match("二(?!十)", model) else text


def _words(amount: Fraction, language: Language) -> str | None:
    """Those that take one word, and English ones up to ninety-nine. Digits serve for the rest."""
    names = {number: word for word, number in reversed((language.get("numbers", "words") or {}).items())}
    if amount.denominator != 1 or (amount == 1 and language.code != "en"):  # One has a gender elsewhere.
        return None
    tens, ones = divmod(int(amount), 10)
    compound = f"{names[tens * 10]}-{names[ones]}" if language.code == "en" and 2 <= tens <= 9 else None
    return names.get(int(amount), compound)
