import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from anchors.documents.blocks import RAISED, Block, table_blocks, tidy
from anchors.documents.html import read_html
from anchors.documents.plain import unwrapped

_FULL = MarkdownIt("commonmark").enable("table")
# Most paragraphs have no inline markup, and parsing for it is half the cost. Chinese text is indented, not code.
_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["inline", "code"])
_SUPERSCRIPT = re.compile(r"<sup>(\d+)</sup>")
_INLINE_MARKUP = re.compile(r"[*_`\[<&\\]")
_FRONT_MATTER = re.compile(r"\A---\r?\n(.{0,4000}?)\r?\n---\r?\n", re.DOTALL)


def read_markdown(text: str) -> list[Block]:
    return [block for block in _blocks(_FRONT_MATTER.sub(_as_text, text)) if block.text]


def _as_text(front_matter: re.Match[str]) -> str:
    lines = front_matter[1].replace('"', "").splitlines()
    return "\n\n".join(re.sub(r"^title:", "#", line) for line in lines) + "\n\n"


def _blocks(text: str) -> Iterator[Block]:
    level, number = 0, ""
    rows: list[list[str]] = []
    for token in _BLOCKS.parse(text):
        match token.type:
            case "heading_open" | "heading_close":
                level = int(token.tag[1]) if token.nesting > 0 else 0
            case "list_item_open":
                number = f"{token.info}{token.markup} " if token.info else ""
            case "tr_open":
                rows.append([])
            case "table_close":
                yield from table_blocks(rows)
                rows = []
            case "inline" if rows:
                rows[-1].append(tidy(_plain(token.content)))
            case "inline":
                lines = (number + _plain(token.content)).split("\n")
                yield from (
                    Block(paragraph, level) for paragraph in (unwrapped(lines) if lines[1:] else map(tidy, lines))
                )
                number = ""
            case "fence":
                yield from (Block(tidy(line), aside=True) for line in token.content.splitlines())
            case "html_block":
                yield from read_html(token.content)


def _plain(content: str) -> str:
    if not _INLINE_MARKUP.search(content):
        return content
    content = _SUPERSCRIPT.sub(lambda found: found[1].translate(RAISED), content)
    tokens = _FULL.parseInline(content)[0].children or []
    kept = ("\n" if token.type.endswith("break") else token.content for token in tokens if token.type != "html_inline")
    return "".join(kept).replace("**", "")  # CommonMark leaves bold marks that touch Chinese punctuation.
