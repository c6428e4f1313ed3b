"""Invented documents, and the means to print them."""

import textwrap
from io import BytesIO
from zipfile import ZipFile

import pymupdf

ORDINANCE = """\
# 青岚市码头管理条例

2021年3月5日 青岚市人民代表大会通过

## 第一章 总则

第一条 为了规范码头的建设和经营，保障水上客运安全，制定本条例。

第二条 码头经营人应当在取得经营许可之日起三十日内向港务机构备案。

第三条 旅客可以在开航前解除客运合同，并要求退还票款。但是，持团体票的旅客除外。

## 第二章 罚则

第四条 未经许可经营码头的，由港务机构责令停业，处五万元以下罚款。

港务机构作出罚款决定前，应当听取当事人的陈述和申辩。

第四条之一 任何单位和个人不得在码头水域倾倒垃圾或者排放油污。

第五条 船舶靠泊时损坏码头设施，造成经营人损失的，船舶所有人应当承担赔偿责任。

第六条 本条例自2021年7月1日起施行。《青岚市渡口管理办法》同时废止。
"""
AMENDED = (
    ORDINANCE.replace("2021年3月5日", "2024年9月20日")
    .replace("2021年7月1日", "2025年1月1日")
    .replace("应当在取得经营许可之日起三十日内向港务机构备案", "应当每年通过政务平台公开安全检查的结果和整改情况")
)
ACT = """\
# Harbour Data Act

Article 1

Scope

This Act applies to every operator that keeps records of passengers in a harbour.

Article 2

Notice of a breach

1. The operator shall notify the harbour authority of a breach within 48 hours after becoming aware of it.

2. The authority may extend that period where the operator shows good cause in writing.

Article 3

Erasure

A passenger may demand that the operator erase the records of a completed voyage, unless a claim about it is pending.
"""
LEAFLET = """\
# 青岚平片说明书

【适应症】用于成人轻度至中度高血压。

【用法用量】口服。成人每次20毫克，每日一次。

【禁忌】孕妇及哺乳期妇女禁用。

【有效期】36个月。
"""


def zipped(files):
    with ZipFile(content := BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def printed(paragraphs, *, columns=1, rows=12, head="", font="helv", **options):
    """A PDF of A5 pages with `rows` lines a column. The first paragraph is its title."""
    width = (72 if font == "helv" else 36) // columns - 2
    title, *rest = paragraphs
    lines = [line for paragraph in rest for line in textwrap.wrap(paragraph, width)]
    document = pymupdf.open()
    for index, line in enumerate(lines):
        column, row = divmod(index % (rows * columns), rows)
        if not column and not row:
            page = document.new_page(width=420, height=595)
            page.insert_text((30, 30), head, fontname=font, fontsize=8)
            page.insert_text((200, 575), f"- {len(document)} -", fontsize=8)
        page.insert_text((30 + column * 370 / columns, 130 + 15 * row), line, fontname=font, fontsize=10)
    document[0].insert_text((30, 105), title, fontname=font, fontsize=16)
    return document.tobytes(**options)


def scanned(pdf):
    """Its pages as pictures, with no text."""
    scan = pymupdf.open()
    for page in pymupdf.open(stream=pdf):
        scan.new_page(width=page.rect.width, height=page.rect.height).insert_image(
            page.rect, pixmap=page.get_pixmap(dpi=150)
        )
    return scan.tobytes(deflate=True)


def paragraphs_of(markdown):
    return [paragraph.strip("# \n") for paragraph in markdown.split("\n\n")]


def ordinance_pdf(**options):
    return printed(paragraphs_of(ORDINANCE), font="china-s", head="青岚市公报", **options)
