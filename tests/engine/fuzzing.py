"""Input for the parsers: sentences that reach each of them, and the words that they look for."""

import re
from functools import cache
from pathlib import Path

from tests.library.samples import ACT, ORDINANCE
from verification.text.languages import LANGUAGES

SENTENCES = (
    "The maximum daily dose of Tavorelin is 80 mg for adults, but at most 0.5–1.5 mg/kg if clearance is <30 mL/min.",
    "成人服用洛芬那定的每日最大剂量为一百二十毫克，儿童不得超过60mg，半衰期约九个半小时。",
    "3 seats at $1,299.50 each cost 3 × 1299.5 = $3,898.50, so 15% off leaves about 3.3 thousand dollars.",
    "原价299元，打八五折后是254.15元，比上月便宜了三分之一，因此共计(299-45)×2=508元。",
    "It was ordered on Friday, 29 February 2024 at 5 p.m., so 30 business days later is 12/04/2024.",
    "自2025年1月31日起三个月内有效，即到二〇二五年四月三十日（星期三）下午3点半为止。",
    "根据《青岚市码头管理条例》第四条之一第二款第（三）项、第五至六条：“船舶所有人应当承担赔偿责任”。",
    'Under Article 2(1)(a) and §§ 3-4 of the Harbour Data Act [1], "records must be kept"; see 12 U.S. 34 (1999).',
    "Because A is 20% larger than B and B rose from 4 to 5, A is at least twice as large; therefore it qualifies.",
    "因为您已签收10天，超过了7天的期限，所以不能退货；如果未拆封，则可以。",
    "## Plans\n| Plan | Price |\n|---|---|\n| Pro | €9,99 |\n1. Call 010-9999 about v2.10.3 or #A-1:\n```\nx=1\n```",
    "Die Frist beträgt zweieinhalb Wochen ab dem 3. März; el límite es de 1.250,5 km.",
)
_FIGURES = "0 00 1 -1 0.0 .5 1/0 0% 1e999 1e-999 9999 0000 31 13 24:60 ٣ ² ½ ⅓ ① Ⅻ ５ 〇 零 十 万 亿 点 半 分之"
_SIGNS = "第 条 = × ÷ / ^ ** + - – % ‰ ( ) [ ] 《 》 “ ” \" ' | # ` $ ¥ § : ; , . 。 ， 、 < > ~ İ ß ﬁ ㎎ 😀 𠮷"
ODD = (
    *_FIGURES.split(),
    *_SIGNS.split(),
    *(" ", "\n", "\r", "\t", "\u200b", "\u0301", "\u2028", "\u202e", "9" * 30, "9" * 400, "9" * 5000, "亿" * 60),
)

_PIECE = re.compile(r"\d+|[A-Za-z]+|.", re.DOTALL)


@cache
def pack_words():
    """Every short entry of every list in the language packs."""

    def entries(value):
        if isinstance(value, dict):
            return [entry for name, inner in value.items() for entry in (name, *entries(inner))]
        if isinstance(value, list):
            return [entry for inner in value for entry in entries(inner)]
        return [value] if isinstance(value, str) and len(value) < 25 and not value.startswith("re:") else []

    folder = Path(__file__).parents[2] / "verification/text/languages"
    topics = [pack.topic(path.stem) for pack in LANGUAGES for path in (folder / pack.code).glob("*.toml")]
    return sorted(set(entries(topics)))


def mutated(random):
    """A sentence or two, with some pieces replaced, repeated, dropped or put in."""
    pieces = _PIECE.findall(" ".join(random.sample(SENTENCES, random.choice((1, 1, 2)))))
    for _ in range(random.choice((1, 2, 4, 12))):
        figures = [place for place, piece in enumerate(pieces) if piece.isdecimal()]
        place = random.choice(figures) if figures and random.random() < 0.4 else random.randrange(len(pieces) + 1)
        new = random.choice(([random.choice(ODD)], [random.choice(pack_words())], pieces[place : place + 4] * 2, []))
        pieces[place : place + random.choice((0, 1, 1, 3))] = new
    return "".join(pieces)


def knowledge_files(folder):
    """The documents and facts that the sentences speak of, for the domain `medical`."""
    (folder / "ordinance.md").write_text(ORDINANCE, "utf-8")
    (folder / "act.md").write_text(ACT, "utf-8")
    return [
        folder / "ordinance.md",
        folder / "act.md",
        *(Path(__file__).parents[2] / "reviewapp/demo/knowledge").iterdir(),
    ]
