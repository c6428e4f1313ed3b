from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pymupdf
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from anchors import archives
from anchors.models import Document, Section, Work
from anchors.problems import Refused
from reviewapp.curation.importing.uploads import confirm_import, start_import
from tests.library.samples import ACT, AMENDED, ORDINANCE, ordinance_pdf, zipped


def encrypted_zip():
    """zipfile cannot encrypt, so the flag is set in the directory's entry."""
    data = bytearray(zipped({"law.md": ORDINANCE}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def blank_pdf():
    (document := pymupdf.open()).new_page()
    return document.tobytes()


BAD_FILES = {
    "empty.md": (lambda: b" \n", "it is empty"),
    "empty.pdf": (lambda: b"", "it is empty"),
    "blank.pdf": (blank_pdf, "it holds no text"),
    "noise.pdf": (lambda: b"not a PDF at all", "this PDF is damaged"),
    "cut.pdf": (lambda: ordinance_pdf(rows=4)[:-900], "this PDF is damaged"),
    "locked.pdf": (lambda: ordinance_pdf(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x"), "is encrypted"),
    "noise.docx": (lambda: b"\xd0\xcf\x11\xe0 an old or encrypted Word file", "damaged, encrypted or not DOCX"),
    "other.docx": (lambda: zipped({"a.txt": "a"}), "damaged, encrypted or not DOCX"),
    "binary.txt": (lambda: b"\0\1\2\3" * 50, "not a text file"),
    "markup.html": (lambda: b"<script>x()</script>", "it holds no text"),
    "slides.pptx": (lambda: b"x", "its type cannot be imported"),
    "cut.zip": (lambda: zipped({"law.md": ORDINANCE})[:-40], "this zip is damaged"),
    "empty.zip": (lambda: zipped({}), "nothing to import"),
    "rotten.zip": (lambda: zipped({"law.md": ACT}).replace(b"Scope", b"Scopo"), "law.md: it cannot be read"),
    "locked.zip": (encrypted_zip, "it is encrypted"),
    "climbing.zip": (lambda: zipped({"a/../../law.md": ACT}), "“a/../../law.md” leads out of it"),
    "absolute.zip": (lambda: zipped({"/law.md": ACT}), "leads out of it"),
    "drive.zip": (lambda: zipped({"C:\\law.md": ACT}), "leads out of it"),
    "crowded.zip": (lambda: zipped({f"{n}.md": "" for n in range(20_001)}), "limit of 20,000 files"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_by_name_and_nothing_of_the_import_is_kept(shelve, name):
    make, cause = BAD_FILES[name]
    with pytest.raises(Refused) as refusal:
        shelve({"good.md": ORDINANCE, name: make()})
    assert str(refusal.value).startswith(name) and cause in str(refusal.value)
    assert not (Work.objects.exists() or Document.objects.exists())


def test_a_zip_that_unpacks_past_the_limit_is_refused(shelve, monkeypatch):
    monkeypatch.setattr(archives, "MOST_BYTES", 10_000)
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("large.txt", "a" * 10_001)
    with pytest.raises(Refused, match=r"large\.zip: it unpacks to more than the limit"):
        shelve({"large.zip": content.getvalue()})


def test_a_zip_from_a_chinese_windows_keeps_its_names_and_text(shelve):
    """Explorer writes names in GBK with no flag to say so, and Notepad saves GBK with CR LF."""
    name = "法规\\青岚市码头管理条例(2021).txt".encode("gbk")
    text = ORDINANCE.split("\n", 1)[1].replace("## ", "").replace("\n", "\r\n").encode("gbk")
    data = zipped({"x" * len(name): text, "Thumbs.db": "x"}).replace(b"x" * len(name), name)
    assert shelve({"法规.zip": data}).notes == []
    assert Document.objects.get().name == "法规.zip/法规/青岚市码头管理条例(2021).txt"
    assert Work.objects.get().title == "青岚市码头管理条例"
    assert Section.objects.get(key="2").text.startswith("码头经营人应当")


def test_importing_again_and_a_dry_run_change_nothing(shelve):
    assert shelve({"law.md": ORDINANCE}, dry_run=True).changes.counts == {"work": {"added": 1}}
    assert not Document.objects.exists()
    shelve({"law.md": ORDINANCE})
    assert not shelve({"law.md": ORDINANCE}).changes
    assert (Work.history.count(), Document.objects.count()) == (1, 1)


def test_each_version_is_a_work_with_its_own_day_of_effect(shelve):
    shelve({"old.md": ORDINANCE, "new.md": AMENDED})
    assert list(Work.objects.order_by("adopted").values_list("adopted", "valid_from", "confirmed")) == [
        (date(2021, 3, 5), date(2021, 7, 1), False),
        (date(2024, 9, 20), date(2025, 1, 1), False),
    ]


def test_a_work_in_several_files_is_whole_once_all_are_there(shelve):
    front, second = ORDINANCE.split("## 第二章")
    shelve({"罚则.md": f"{front.split('## ')[0]}## 第二章{second}"})
    assert not Work.objects.get().whole
    shelve({"总则.md": front})
    work = Work.objects.get()
    assert (work.whole, len(work.documents)) == (True, 2)


def test_a_chapter_does_not_replace_the_whole_law(shelve):
    shelve({"law.md": ORDINANCE})
    plan = shelve({"总则.md": ORDINANCE.split("## 第二章")[0]})
    assert [str(note) for note in plan.notes] == ["总则.md: law.md has the same articles and more, and is used"]
    assert not plan.changes


def test_a_missing_domain_is_said_once(shelve):
    with pytest.raises(Refused, match="needs a domain") as refusal:
        shelve({"law.md": ORDINANCE, "new.md": AMENDED}, domain=None)
    assert len(refusal.value.problems) == 1


def test_a_corrected_file_replaces_the_text_of_its_work(shelve, cite):
    shelve({"law.md": ORDINANCE})
    shelve({"law.md": ORDINANCE.replace("三十日", "二十日")})
    assert len(Work.objects.get().documents) == 1
    answer = "《青岚市码头管理条例》第二条规定：“码头经营人应当在取得经营许可之日起二十日内向港务机构备案。”"
    assert cite(answer)["verdict"] == "supported"


def test_progress_rises_page_by_page(shelve):
    shelve({"law.pdf": ordinance_pdf(rows=4)}, progress=(seen := []).append)
    assert seen == sorted(seen) and len(set(seen)) >= 4


def test_a_confirmed_upload_is_not_read_again(make_user, run_jobs, monkeypatch):
    user = make_user("curator")
    preview = start_import([SimpleUploadedFile("law.pdf", ordinance_pdf())], "legal", user)
    run_jobs()
    assert not Document.objects.exists()
    monkeypatch.delattr("anchors.documents.extract.extract")
    preview.refresh_from_db()
    confirm_import(preview, user)
    run_jobs()
    assert Work.objects.get().adopted == date(2021, 3, 5)
    assert Section.objects.get(key="2").places[0][:2] == [0, 1]


def test_a_terminals_colour_codes_are_not_text(shelve):
    shelve({"note.txt": "Notice\n\nThe harbour is \x1b[32mopen\x1b[0m daily."})
    assert Section.objects.last().text.endswith("The harbour is open daily.")
