"""Numbers written in digits, in Chinese numerals, or in both."""

import re
from fractions import Fraction

DIGITS = {c: n for row in ("零一二三四五六七八九", "〇壹贰叁肆伍陆柒捌玖") for n, c in enumerate(row)} | {"两": 2}
PLACES = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000, "万": 10**4, "亿": 10**8}
HAN_NUMERAL = "".join([*DIGITS, *PLACES])
_LONGEST = 40  # Longer than any real figure; arithmetic on far longer ones is slow.
_PIECE = re.compile(r"[0-9][0-9.,' ]*|点[零一二三四五六七八九]+|.")


def parse_number(written: str, decimal_mark: str = ".") -> Fraction | None:
    """1,299.50, 1.299,50, 一百三十三, 二〇二四, 三点五, 1.2万 or 一万五; None for anything else."""
    if not written or len(written) > _LONGEST:
        return None
    if written.isascii():
        return Fraction(int(written)) if written.isdigit() else _parse_digits(written, decimal_mark)
    if all(character in DIGITS for character in written):
        return Fraction("".join(str(DIGITS[character]) for character in written))
    return _parse_places(written)


def decimal_mark_of(digits: str, usual: str) -> str:
    """Only a lone mark before exactly three digits, as in 1.299, depends on the language."""
    marks = [character for character in digits if character in ".,"]
    if len(set(marks)) == 2:
        return marks[-1]
    if len(marks) > 1:
        return "." if marks[0] == "," else ","
    if marks:
        whole, rest = digits.split(marks[0])
        if len(rest) != 3 or len(whole) > 3 or whole == "0":
            return marks[0]
    return usual


def _parse_digits(digits: str, usual: str) -> Fraction | None:
    whole, _, decimals = digits.partition(decimal_mark_of(digits, usual))
    plain = re.sub("[.,' ]", "", whole) + decimals
    return Fraction(int(plain), 10 ** len(decimals)) if plain.isdigit() else None


def _parse_places(written: str) -> Fraction | None:
    total = section = Fraction(0)
    digit: Fraction | None = None
    place, skipped = 1, False
    for piece in _PIECE.findall(written):
        if piece in PLACES:
            place, skipped = PLACES[piece], False
            if place < 10**4:
                section += (1 if digit is None else digit) * place
            elif total < place:
                total, section = ((total + section + (digit or 0)) or Fraction(1)) * place, Fraction(0)
            else:
                total, section = total + (section + (digit or 0)) * place, Fraction(0)
            digit = None
        elif piece[0] == "点" and len(piece) > 1:
            decimals = "".join(str(DIGITS[character]) for character in piece[1:])
            digit, skipped = (digit or 0) + Fraction(f"0.{decimals}"), True
        elif piece in "零〇":
            skipped = True
        elif digit is not None or (digit := _digit(piece)) is None:
            return None
    if digit and digit < 10 and place > 10 and not skipped:  # 一万五 is 15,000, and 一万零五 10,005.
        digit *= place // 10
    return total + section + (digit or 0)


def _digit(piece: str) -> Fraction | None:
    if piece in DIGITS:
        return Fraction(DIGITS[piece])
    return _parse_digits(piece.strip(), ".") if piece[0] in "0123456789" else None


def chinese_numeral(number: int) -> str:
    return re.sub("^一十", "十", _spelled(number)) if number else "零"


def _spelled(number: int) -> str:
    for place, name in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if number >= place:
            head, rest = divmod(number, place)
            return _spelled(head) + name + ("零" if 0 < rest < place // 10 else "") + _spelled(rest)
    return "一二三四五六七八九"[number - 1] if number else ""


def decimal_text(amount: Fraction, places: int = 0) -> str:
    """With at least `places` decimals, and at most twelve."""
    whole, rest = divmod(round(abs(amount) * 10**12), 10**12)
    decimals = f"{rest:012}".rstrip("0").ljust(places, "0")
    return ("-" if amount < 0 else "") + str(whole) + (f".{decimals}" if decimals else "")
