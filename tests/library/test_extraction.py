from io import BytesIO

import docx
import pymupdf
import pytest

from anchors.documents.extract import extract
from tests.library.samples import ACT, LEAFLET, ORDINANCE, ordinance_pdf, paragraphs_of, printed, scanned


@pytest.fixture
def read(tmp_path):
    def run(name, content):
        return extract(name, content.encode() if isinstance(content, str) else content, tmp_path, lambda _: None)

    return run


def articles(found):
    return {section.key: "".join(section.text.split()) for section in found.sections if section.key}


def as_word(paragraphs, rows=()):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    for row, cells in zip(document.add_table(len(rows), 2).rows, rows, strict=True):
        row.cells[0].text, row.cells[1].text = cells
    document.save(content := BytesIO())
    return content.getvalue()


def test_a_statute_is_split_by_its_own_numbers_under_its_chapters(read):
    found = read("law.md", ORDINANCE)
    assert list(articles(found)) == ["1", "2", "3", "4", "4-1", "5", "6"]
    fines = next(section for section in found.sections if section.key == "4")
    assert fines.path.endswith("第二章 罚则") and len(fines.text.splitlines()) == 2
    assert (found.title, found.dates.version, found.gapless) == ("青岚市码头管理条例", "2021-03-05", True)
    assert [repeal["title"] for repeal in found.dates.repeals] == ["青岚市渡口管理办法"]


FORMS = {
    "law.txt": lambda: "\n".join(paragraphs_of(ORDINANCE)).encode("utf-16"),
    "law.html": lambda: "<nav>首页</nav>" + "".join(f"<p>{p}</p>" for p in paragraphs_of(ORDINANCE)),
    "law.docx": lambda: as_word(paragraphs_of(ORDINANCE)),
    "across pages.pdf": lambda: ordinance_pdf(rows=3),
    "two columns.pdf": lambda: ordinance_pdf(columns=2, rows=6),
    "three columns.pdf": lambda: ordinance_pdf(columns=3, rows=7),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_articles_with_no_running_heads_or_page_numbers(read, name):
    found = read(name, FORMS[name]())
    assert (found.title, articles(found)) == ("青岚市码头管理条例", articles(read("law.md", ORDINANCE)))


def test_an_english_act_in_columns_keeps_its_headings_and_pages(read):
    found = read("act.pdf", printed(paragraphs_of(ACT), columns=2, rows=8, head="Official Gazette"))
    assert articles(found) == articles(read("act.md", ACT))
    assert [(s.heading, s.places[-1].page) for s in found.sections if s.key][1:] == [
        ("Notice of a breach", 1),
        ("Erasure", 2),
    ]


def test_a_table_of_contents_is_left_out(read):
    contents = (
        "Contents\n\nArticle 1 Scope ....... 1\n\nArticle 2 Notice of a breach ....... 1\n\nArticle 3 Erasure ....... 2"
    )
    found = read("act.md", ACT.replace("Article 1", f"{contents}\n\nArticle 1", 1))
    assert [section.key for section in found.sections] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (LEAFLET, ["【适应症】", "【用法用量】", "【禁忌】", "【有效期】"]),
        (
            "## 4 Use\n\nRead on.\n\n## 4.2 Doses\n\n1. Shake it.\n\n### 4.2.1 Adults\n\n2.5 mg a day.",
            ["4", "4.2", "4.2.1"],
        ),
        ("§ 164.500 Scope.\n\nSee § 164.502(a).\n\n§ 164.502 Uses.\n\n(a) None.", ["§ 164.500", "§ 164.502"]),
    ],
)
def test_other_schemes_of_numbering(read, text, labels):
    assert [section.label for section in read("a.md", text).sections] == labels


DOSES = [("Group", "Dose"), ("Adults", "20 mg"), ("Children", "5 mg")]


def ruled_table():
    page = (document := pymupdf.open()).new_page()
    for row, cells in enumerate(DOSES):
        for column, cell in enumerate(cells):
            page.draw_rect((70 + 150 * column, 200 + 30 * row, 220 + 150 * column, 230 + 30 * row))
            page.insert_text((80 + 150 * column, 220 + 30 * row), cell)
    return document.tobytes()


TABLES = {
    "a.md": lambda: "| Group | Dose |\n|-|-|\n| Adults | 20 mg |\n| Children | 5 mg |",
    "a.html": lambda: "<table>" + "".join(f"<tr><td>{a}<td>{b}" for a, b in DOSES),
    "a.docx": lambda: as_word([], DOSES),
    "a.pdf": ruled_table,
}


@pytest.mark.parametrize("name", TABLES)
def test_table_rows_keep_their_headers(read, name):
    assert read(name, TABLES[name]()).sections[0].text == "Group: Adults; Dose: 20 mg\nGroup: Children; Dose: 5 mg"


def test_a_scan_is_read_once_and_its_values_flag_but_never_rewrite(shelve, cite, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    scan = scanned(printed(paragraphs_of(LEAFLET), font="china-s"))
    shelve({"leaflet.pdf": scan})
    result = cite("根据《青岚平片说明书》，本品有效期为24个月。")
    assert [(f["text"], f["correction"], f["proven"]) for f in result["findings"]] == [("24", "36", False)]
    assert (result["action"], result["findings"][0]["evidence"][0]["page"]) == ("flag", 1)
    (kept,) = (tmp_path / "cache" / "ocr").iterdir()
    kept.write_text(kept.read_text().replace("36", "77"))
    assert "77" in extract("again.pdf", scan, kept.parent, lambda _: None).sections[-1].text


def test_a_raised_digit_does_not_join_the_number_before_it(read):
    document = docx.Document()
    paragraph = document.add_paragraph("Stop below 50×10")
    paragraph.add_run("9").font.superscript = True
    paragraph.add_run("/L.")
    document.save(word := BytesIO())
    marked = "Stop below 50×10<sup>9</sup>/L."
    for name, content in (("a.docx", word.getvalue()), ("a.md", marked), ("a.html", f"<p>{marked}</p>")):
        assert [section.text for section in read(name, content).sections] == ["Stop below 50×10⁹/L."]
