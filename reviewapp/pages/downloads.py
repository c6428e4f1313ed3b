import csv
import io
from collections.abc import Iterable, Iterator

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from anchors.tables.guarding import guarded


def download(chunks: Iterable[bytes | str], filename: str, content_type: str) -> StreamingHttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return StreamingHttpResponse(chunks, content_type=content_type, headers={"Content-Disposition": disposition})


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """With the mark by which Excel knows UTF-8, and with formulas kept as text."""
    yield "\ufeff"
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow("" if cell is None else guarded(str(cell)) for cell in row)
        yield line.getvalue()
