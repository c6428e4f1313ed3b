"""Facts about a thousand fictional products, and answers about them: half in Chinese, a quarter of them wrong."""

import json
from itertools import product

_SYLLABLES = ["qui", "vor", "zel", "mab", "tri", "kon", "dax", "fen"]
_NAMES = {
    "en": ["".join(parts).title() for parts in product(_SYLLABLES, repeat=3)][:500],
    "zh": ["".join(parts) + "网关" for parts in product("青屿澜岚禾砚栖朔", repeat=3)][:500],
}
_ATTRIBUTES = {"en": "default port", "zh": "默认端口"}
_WORDING = {
    "en": ("Which port does {} use?", "The default port of {} is {}."),
    "zh": ("{}用哪个端口？", "{}的默认端口是{}。"),
}


def write_facts(folder):
    rows = [
        f"technical,{name},{_ATTRIBUTES[language]},{7000 + place},Manual"
        for language, names in _NAMES.items()
        for place, name in enumerate(names)
    ]
    (path := folder / "facts.csv").write_text("\n".join(["domain,subject,attribute,value,source", *rows]))
    return path


def requests(count, start=0):
    return [json.dumps(_request(number)).encode() for number in range(start, start + count)]


def verdicts(start, count):
    return ["contradicted" if _is_wrong(number) else "supported" for number in range(start, start + count)]


def _is_wrong(number):
    return number % 8 < 2


def _request(number):
    language, place = ("en", "zh")[number % 2], number // 2 % 500
    name, (query, response) = _NAMES[language][place], _WORDING[language]
    port = 8000 + number % 9973 if _is_wrong(number) else 7000 + place
    metadata = {"domain": "technical", "user_id": f"user-{number}"}
    return {"query": query.format(name), "response": response.format(name, port), "metadata": metadata}
