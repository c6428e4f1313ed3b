"""What people call each column, and which kind of table a set of columns makes."""

import re
from collections.abc import Collection, Sequence

from anchors.models import Entry, Fact, Term
from verification.text.normalise import fold

COLUMNS: dict[type[Entry], tuple[str, ...]] = {
    Fact: (
        *("domain", "subject", "attribute", "value", "unit", "condition", "attribute_aliases"),
        *("source", "updated", "valid_from", "valid_until"),
    ),
    Term: ("domain", "term", "type", "aliases", "pattern", "tier", "valid_from", "valid_until", "replaced_by"),
}
REQUIRED: dict[type[Entry], tuple[str, ...]] = {Fact: ("subject", "attribute", "value"), Term: ("term",)}
DATES = ("updated", "valid_from", "valid_until")

_OTHER_NAMES = {
    "domain": "领域 所属领域 业务领域 域",
    "term": "terms 术语 术语名称 标准术语 词条 词语 名词 标准名称",
    "type": "category 类型 类别 分类 术语类型",
    "aliases": "alias synonyms synonym 别名 别称 同义词 简称",
    "pattern": "regex 模式 正则 正则表达式 匹配模式",
    "tier": "层级 级别 层 等级 词典层级",
    "valid_from": "effectivefrom effectivedate 生效日期 生效时间 生效日 有效期自 有效期起 起始日期 开始日期",
    "valid_until": "validto expires 失效日期 失效时间 失效日 有效期至 有效期止 截止日期 结束日期",
    "replaced_by": "replacement 替代 替代者 替代项 替代术语 替代为 被替代为 替换为 取代者",
    "subject": "entity 主体 主语 主题 对象 实体",
    "attribute": "property 属性 属性名 属性名称",
    "value": "值 数值 取值 属性值",
    "unit": "units 单位",
    "condition": "conditions 条件 适用条件 前提",
    "attribute_aliases": "attributealias 属性别名 属性同义词",
    "source": "来源 出处 依据 数据来源",
    "updated": "updatedat lastupdated 更新 更新日期 更新时间 更新于 最后更新",
}
_CHINESE_KEYWORDS = {
    **{"标准": "standard", "行业": "industry", "私有": "private", "企业": "private", "企业私有": "private"},
    **{"通用": "general", "医疗": "medical", "医学": "medical", "医药": "medical", "法律": "legal"},
    **{"金融": "finance", "技术": "technical", "电商": "ecommerce", "e-commerce": "ecommerce"},
}


def header_key(header: str) -> str:
    """Without case, spaces, a star for "required", or a remark in brackets."""
    return re.sub(r"\(.*\)|[\W_]", "", fold(header).lower())


def names_by_key(other_names: dict[str, str]) -> dict[str, str]:
    return {header_key(name): column for column, names in other_names.items() for name in (column, *names.split())}


_BY_KEY = names_by_key(_OTHER_NAMES)


def column_named(header: str) -> str | None:
    return _BY_KEY.get(header_key(header))


def model_with(columns: Collection[str | None]) -> type[Entry] | None:
    """A table that has most of a fact's columns is one of facts, with a column missing."""
    if sum(name in columns for name in REQUIRED[Fact]) >= len(REQUIRED[Fact]) - 1:
        return Fact
    return Term if "term" in columns else None


def columns_named(cells: Sequence[str]) -> int:
    """How many columns of terms or facts this row names, if it could be their header."""
    named = [column_named(cell) for cell in cells]
    return sum(map(bool, named)) if model_with(named) else 0


def keyword(cell: str) -> str:
    word = fold(cell).lower().strip(" .。")
    return _CHINESE_KEYWORDS.get(word, word)
