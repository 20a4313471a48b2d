"""Takes out the marks by which ChatGPT's page draws citations and cards. An export has them raw."""

import json
import re
from contextlib import suppress

from nightdesk.importing.json_values import as_list, as_text

_WIDGET = re.compile("( ?)\ue200([^\ue200\ue201]*)\ue201")
_OTHER_MARKS = re.compile(
    r" ?【[^【】†]*†[^【】]*】| ?[\u200b]?:?contentReference\[oaicite:\d+\]\{index=\d+\}"
    r"| ?\ue200\w*(?:\ue202\w*)*|[\ue200-\ue206]"
)


def without_citation_marks(text: str) -> str:
    return _OTHER_MARKS.sub("", _WIDGET.sub(_words_shown, text)).strip()


def _words_shown(widget: re.Match[str]) -> str:
    """Some stand for words of the sentence: a name, or a link's title."""
    kind, *fields = widget[2].split("\ue202")
    shown = ""
    if fields and kind in ("url", "link", "link_title", "video"):
        shown = fields[0]
    elif fields and kind.endswith(("entity", "product")):
        with suppress(ValueError, IndexError, RecursionError):
            shown = as_text(as_list(json.loads(fields[0]))[1])
    return widget[1] + shown if shown else ""
