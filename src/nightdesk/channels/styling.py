"""Turns a model's markdown into plain text with styles. HTML stays text, and a link shows where it leads."""

from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from nightdesk.channels.protocol import Style

_KINDS: dict[str, Any] = {
    "strong": "bold",
    "heading": "bold",
    "em": "italic",
    "s": "strikethrough",
    "code_inline": "code",
    "fence": "pre",
    "code_block": "pre",
    "blockquote": "blockquote",
}
# A reference's definition would vanish, and a path or an address would lose its backslashes and ampersands.
_PARSER = (
    MarkdownIt("commonmark", {"html": False})
    .enable("strikethrough")
    .disable(["reference", "escape", "entity", "lheading"])
)


def styled(markdown: str) -> tuple[str, tuple[Style, ...]]:
    writer = _Writer()
    writer.blocks(SyntaxTreeNode(_PARSER.parse(markdown)), "\n\n")
    return writer.text, tuple(sorted(writer.styles, key=lambda style: (style.start, -style.end)))


class _Writer:
    def __init__(self) -> None:
        self.text, self.styles, self._indent = "", list[Style](), ""

    def blocks(self, parent: SyntaxTreeNode, gap: str) -> None:
        for number, node in enumerate(parent.children):
            self.text += (gap + self._indent) * bool(number)
            self._write(node)

    def _write(self, node: SyntaxTreeNode) -> None:
        start, kind = len(self.text), _KINDS.get(node.type)
        if node.type in ("em", "strong") and (node.markup == "__" or self.text[-1:].isalnum()):
            kind = None  # as in __init__ and 2*3*4
            self._children(node, node.markup)
        elif node.type in ("bullet_list", "ordered_list", "blockquote"):
            self.blocks(node, "\n")
        elif node.type == "list_item":
            self.text += f"{node.info}{node.markup} " if node.info else "• "
            self._indent += "   "
            self.blocks(node, "\n")
            self._indent = self._indent[:-3]
        elif node.type in ("softbreak", "hardbreak"):
            self.text += f"\n{self._indent}"
        elif node.type in ("link", "image"):
            self._children(node)
            address = _PARSER.normalizeLinkText(str(node.attrs.get("href") or node.attrs.get("src", "")))
            self.text += f" ({address})" * (bool(address) and address.removeprefix("mailto:") != self.text[start:])
        elif node.children:
            self._children(node)
        else:
            self.text += "———" if node.type == "hr" else node.content.rstrip("\n") if node.token else ""
        if kind and len(self.text) > start:
            self.styles.append(Style(kind, start, len(self.text)))

    def _children(self, node: SyntaxTreeNode, around: str = "") -> None:
        self.text += around
        for child in node.children:
            self._write(child)
        self.text += around
