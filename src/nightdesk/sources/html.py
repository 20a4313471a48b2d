"""The paragraphs and tables of a saved web page or a Word file, under their headings."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nightdesk.sources.formats import Block
from nightdesk.sources.tables import table

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_UNSEEN = (
    "//head | //script | //style | //template | //noscript | //nav | //svg | //*[@hidden]"
    " | //*[contains(translate(@style, ' ', ''), 'display:none')]"
    " | //*[contains(translate(@style, ' ', ''), 'visibility:hidden')]"
)
_BREAKS = frozenset(
    "p div li br hr dt dd pre blockquote section article header footer main aside address caption figcaption "
    "ul ol table tr td th".split()
)


def read_docx(content: bytes) -> list[Block]:
    import mammoth

    no_pictures = mammoth.images.img_element(lambda _: {})
    return read_html(mammoth.convert_to_html(io.BytesIO(content), convert_image=no_pictures).value)


def read_html(text: str) -> list[Block]:
    from lxml import etree, html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    if (root := etree.fromstring(text.encode(), parser) if text.strip() else None) is None:
        return []
    for element in root.xpath(_UNSEEN):
        if element.getparent() is not None:
            element.drop_tree()
    blocks, words, titles = list[Block](), "", dict[str, str]()
    for piece in (*_pieces(root), None):
        if isinstance(piece, str):
            words += piece
            continue
        headings = tuple(titles.values())
        blocks += [Block(" ".join(words.split()), headings=headings)] if words.strip() else []
        words = ""
        if piece is not None and piece.tag == "table":
            blocks += _rows(piece, headings)
        elif piece is not None and (title := _text(piece)):
            titles = {tag: above for tag, above in titles.items() if tag < piece.tag} | {piece.tag: title}
            blocks.append(Block(title, headings=tuple(titles.values())))
    return blocks


def _pieces(element: Any) -> Iterator[Any]:
    """Text, None where a paragraph ends, and whole headings and tables."""
    if element.tag in _HEADINGS or _is_data_table(element):
        yield element
        return
    edge = [None] if element.tag in _BREAKS else []
    yield from (*edge, element.text or "")
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
    yield from edge


def _is_data_table(element: Any) -> bool:
    """Mail is often laid out in tables, which hold further tables or have one column."""
    return bool(element.tag == "table" and not element.xpath(".//table") and element.xpath(".//tr[count(td|th) > 1]"))


def _text(element: Any) -> str:
    inner = (piece for child in element for piece in (*_pieces(child), child.tail or ""))
    parts = (piece if isinstance(piece, str) else " " if piece is None else f" {_text(piece)} " for piece in inner)
    return " ".join(f"{element.text or ''}{''.join(parts)}".split())


def _cells(row: Any) -> list[str]:
    cells = []
    for cell in row.xpath("td|th"):
        span = cell.get("colspan", "")
        cells += [_text(cell), *[""] * (int(span) - 1 if span.isdecimal() and len(span) < 3 else 0)]
    return cells


def _rows(element: Any, headings: tuple[str, ...]) -> list[Block]:
    rows = [_cells(row) for row in element.xpath(".//tr")]
    captions = [Block(text, headings=headings) for text in map(_text, element.xpath("caption")) if text]
    if max(map(len, rows)) == 2 and not element.xpath(".//tr[count(th) = 2]"):  # labels and their values
        rows = [[": ".join(cell.rstrip(":") for cell in cells if cell)] for cells in rows]
    return [*captions, *(replace(block, line=0) for block in table(list(enumerate(rows)), headings=headings))]
