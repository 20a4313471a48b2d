"""Turns a message into a Matrix event's content, and an event's content into a message."""

import html
import json
import re
from dataclasses import replace
from itertools import pairwise

from nightdesk.channels.protocol import Attachment, Inbound, Outbound, Style
from nightdesk.privacy.gate.matrix_api import Json

_TAGS = {
    "bold": ("<strong>", "</strong>"),
    "italic": ("<em>", "</em>"),
    "strikethrough": ("<del>", "</del>"),
    "code": ("<code>", "</code>"),
    "pre": ("<pre><code>", "</code></pre>"),
    "blockquote": ("<blockquote>", "</blockquote>"),
}
# An event may have 65,536 bytes, once it is encrypted and in base64.
_MOST_BYTES = 40_000
_FILES = {"m.image": "picture.jpg", "m.audio": "recording.ogg", "m.video": "video.mp4", "m.file": "document"}
_VOICE = {"org.matrix.msc3245.voice", "m.voice"}
_QUOTED_REPLY = re.compile(r"\A> [<*].*\n(?:>.*\n)*\n")
_PILL = re.compile(r'<a href="https://matrix\.to/#/([^"?]{1,800})[^"]{0,800}">([^<]{1,300})</a>')


def content_of(message: Outbound) -> Json:
    """A button is shown as what to type. That begins with !, since Matrix apps keep / for themselves."""
    text, styles = message.text + "\n" * bool(message.buttons), list(message.styles)
    for button in message.buttons:
        typed = re.sub("^/", "!", button.typed)
        text += f"\n{button.label}: {typed}"
        styles.append(Style("code", len(text) - len(typed), len(text)))
    plain = {"msgtype": "m.text", "body": text, "m.mentions": {}}  # so that "@room" in a reply rings nobody
    styled = plain | {"format": "org.matrix.custom.html", "formatted_body": as_html(text, styles)}
    return styled if styles and len(json.dumps(styled)) <= _MOST_BYTES else plain


def as_html(text: str, styles: list[Style]) -> str:
    """Every character of the text is escaped, and no tag has an attribute."""
    edges = sorted({0, len(text), *(edge for style in styles for edge in (style.start, style.end))})
    outermost_first = sorted(styles, key=lambda style: (style.start, -style.end))
    written, opened = "", list[Style]()
    for start, end in pairwise([*edges, len(text) + 1]):
        wanted = [style for style in outermost_first if style.start <= start < style.end]
        while opened != wanted[: len(opened)]:
            written += _TAGS[opened.pop().kind][1]
        written += "".join(_TAGS[style.kind][0] for style in wanted[len(opened) :])
        opened, words = wanted, html.escape(text[start:end], quote=False)
        written += words if any(style.kind == "pre" for style in opened) else words.replace("\n", "<br>")
    return written


def message_of(content: Json, me: str, envelope: Inbound) -> Inbound | None:
    """Fills in the envelope. An edit would do a thing twice and a notice is a bot's, so neither is a message."""
    kind, body = content.get("msgtype"), content.get("body")
    if not (isinstance(kind, str) and isinstance(body, str)) or kind == "m.notice":
        return None
    if _part(content, "m.relates_to").get("rel_type") == "m.replace":
        return None
    text, attachments = body if kind in ("m.text", "m.emote") else "", tuple[Attachment, ...]()
    if kind in _FILES:
        name = str(content.get("filename") or body)
        text = body if body != name else ""  # a caption
        is_voice = kind == "m.audio" and bool(_VOICE & content.keys())
        attachments = (Attachment(name if "." in name else _FILES[kind], json.dumps(_part(content, "file")), is_voice),)
    text, mentioned = _without_mention(_QUOTED_REPLY.sub("", text) if replied_to(content) else text, content, me)
    return replace(
        envelope,
        text=re.sub(r"^!(?=[a-z]+(\s|$))", "/", text.strip()),
        name=envelope.sender[1:].partition(":")[0],
        addressed=envelope.direct or mentioned,
        attachments=attachments,
    )


def replied_to(content: Json) -> str:
    """The id of the event that this one answers. In a thread, every message names the one before it."""
    relation = _part(content, "m.relates_to")
    return "" if relation.get("is_falling_back") else str(_part(relation, "m.in_reply_to").get("event_id", ""))


def _without_mention(text: str, content: Json, me: str) -> tuple[str, bool]:
    """An app writes a mention as the display name, and links it in the HTML."""
    pills = _PILL.findall(str(content.get("formatted_body", "")).rpartition("</mx-reply>")[2])
    names = [html.unescape(name) for user, name in pills if user.replace("%40", "@").replace("%3A", ":") == me]
    mention = rf"(?<!\w)(?:{'|'.join(map(re.escape, [me, *names]))})(?![\w-]|\.\w)[,:]?"
    text, found = re.subn(mention, "", text, count=1)
    listed = _part(content, "m.mentions").get("user_ids")
    return text, bool(found or names) or (isinstance(listed, list) and me in listed)


def _part(content: Json, name: str) -> Json:
    return part if isinstance(part := content.get(name), dict) else {}
