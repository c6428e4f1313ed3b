"""Input at each stated limit must complete, and input just past it must be refused, by name, within a second."""

import io
import json
import zipfile
from functools import partial, reduce

import pymupdf
from django.core.management import CommandError

from anchors.archives import MOST_BYTES, MOST_FILES
from anchors.documents.pdf.process import MOST_PAGES
from anchors.files import LARGEST_FILE
from benchmarks.features.product import DOMAIN
from benchmarks.features.texts import request
from benchmarks.features.timing import Row, cost_of
from reviewapp.intake import limits

_HELLO = {"response": "Hello."}
_PDFS = 16
_SPARE = 200  # Bytes, for a stream's own header.


def _padded(key, size, write):
    return write({key: "x" * (size - len(write({key: ""}).encode()))})


def _metadata(size):
    return _HELLO | {"metadata": json.loads(_padded("note", size, partial(json.dumps, separators=(",", ":"))))}


def _body(size):
    return _padded("unknown", size, lambda more: json.dumps(_HELLO | more))


def _nested(depth):
    return _HELLO | {
        "context": reduce(lambda inner, _: [inner], range(depth), ["A passage."])
    }  # The list of passages is no level.


def _row(name, interface, limit, at, refuse):
    """`refuse` gives the message, or nothing if the input was taken."""
    first, messages = at and cost_of(at), []
    second = cost_of(lambda: messages.append(refuse()))
    passed = "limit" in (messages[0] or "") and second.wall < 1
    outcome = ("completes; " if at else "") + ("refused" if passed else "**not refused by name within a second**")
    return Row(f"Limit: {name}", interface, f"{limit}, then past it", first, second, outcome, not passed)


def _request_rows(product):
    def refusal(path, body):
        reply = product.send(path, body)
        return reply.status_code in (400, 413) and reply.text

    verify, submit = "/api/v1/verify", "/api/v1/submissions"
    for name, limit, path, make, send in (
        ("response", limits.RESPONSE, verify, lambda size: request(response=size), product.verify),
        ("query", limits.QUERY, verify, lambda size: request(query=size), product.verify),
        ("context", limits.CONTEXT, verify, lambda size: request(context=size), product.verify),
        ("metadata", limits.METADATA, verify, _metadata, product.verify),
        ("JSON depth", limits.DEPTH, verify, _nested, product.verify),
        ("body", limits.BODY, verify, _body, partial(product.post, verify)),
        ("batch, until stored", limits.BATCH, submit, lambda size: [_HELLO] * size, partial(product.post, submit)),
    ):
        at, past = partial(send, make(limit.most)), partial(refusal, path, make(limit.most + 1))
        yield _row(name, "API", f"{limit.most:,}", at, past)


def _pdf(pages, size=0):
    """Padded to `size` bytes, as pictures would."""
    document = pymupdf.open()
    for number in range(pages):
        document.new_page().insert_text((72, 200), f"Article {number + 1}. The {_letters(number)} harbour is open.")
    if size:
        document.update_object(padding := document.get_new_xref(), "<<>>")
        document.update_stream(padding, bytes(size - len(document.tobytes()) - _SPARE), compress=False)
    return document.tobytes().ljust(size, b"\n")


def _letters(number):
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def _zip(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return packed.getvalue()


def _zip_of_tables(files):
    return _zip((f"{number}.csv", f"term\nharbour {_letters(number)}") for number in range(files))


def _zip_of_pdfs(size):
    return _zip((f"{_letters(number)}.pdf", _pdf(1, (size + number) // _PDFS)) for number in range(_PDFS))


def _file_rows(product, large_files):
    def load(path):
        product.command("import", path, "--domain", DOMAIN)
        product.finish_jobs()

    def refusal(path):
        try:
            return load(path)
        except CommandError as error:
            return str(error)

    for name, most, suffix, make in (
        ("a file's bytes", LARGEST_FILE, ".pdf", partial(_pdf, 1)),
        ("a PDF's pages", MOST_PAGES, ".pdf", _pdf),
        ("a zip's files", MOST_FILES, ".zip", _zip_of_tables),
        ("a zip's bytes, unpacked", MOST_BYTES, ".zip", _zip_of_pdfs),
    ):
        at = partial(load, product.file(suffix, make(most))) if large_files else None
        yield _row(name, "`import`", f"{most:,}", at, partial(refusal, product.file(suffix, make(most + 1))))


def rows(product, large_files):
    yield from _file_rows(product, large_files)
    yield from _request_rows(product)  # Last, as the batch leaves a thousand answers queued.
