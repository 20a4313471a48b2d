"""Reads the conversations in ChatGPT's and Claude's exports."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from nightdesk.importing.import_report import ImportReport
from nightdesk.importing.json_stream import array_items
from nightdesk.importing.json_values import as_dict, as_list, as_text, as_time
from nightdesk.importing.source import SourceFile

USER, ASSISTANT, ATTACHMENT = "user", "assistant", "attachment"
_NOT_TEXT = "an image, a recording or a tool call"
_NOT_SAID = "a hidden, system or tool message"


@dataclass(frozen=True)
class ExportedMessage:
    """`key` tells a message from the others of its conversation, in every later export too."""

    key: str
    role: str
    when: datetime
    text: str


@dataclass(frozen=True)
class ExportedChat:
    service: str
    key: str
    title: str
    messages: list[ExportedMessage]


def conversations(
    file: SourceFile, zone: tzinfo, report: ImportReport, advance: Callable[[int], None]
) -> Iterator[ExportedChat]:
    """Holds one conversation in memory at a time."""
    reader = _Reader(file, zone, report)
    for item in map(as_dict, array_items(file, report, advance)):
        if "mapping" in item:
            yield reader.chatgpt(item)
        elif "chat_messages" in item:
            yield reader.claude(item)
        else:
            report.skip(file.name, "an item that is not a conversation")


@dataclass(frozen=True)
class _Reader:
    file: SourceFile
    zone: tzinfo
    report: ImportReport

    def chatgpt(self, item: dict[str, Any]) -> ExportedChat:
        began = when = self._start(item.get("create_time"))
        messages = []
        for key, message in self._shown_branch(item):
            role = as_text(as_dict(message.get("author")).get("role"))
            hidden = as_dict(message.get("metadata")).get("is_visually_hidden_from_conversation")
            if hidden or role not in (USER, ASSISTANT) or message.get("recipient") not in (None, "all"):
                self._skip(_NOT_SAID)
                continue
            when = as_time(message.get("create_time"), self.zone) or when
            if text := self._texts(as_dict(message.get("content")).get("parts") or [None]):
                messages.append(ExportedMessage(key, role, when, text))
        key = as_text(item.get("conversation_id") or item.get("id"))
        title = as_text(item.get("title"))
        return ExportedChat("chatgpt", key or f"{began.timestamp()} {title}", title, messages)

    def claude(self, item: dict[str, Any]) -> ExportedChat:
        began = when = self._start(item.get("created_at"))
        messages = []
        for position, message in enumerate(map(as_dict, as_list(item.get("chat_messages")))):
            role = {"human": USER, "assistant": ASSISTANT}.get(as_text(message.get("sender")))
            if role is None:
                self._skip(_NOT_SAID)
                continue
            key = as_text(message.get("uuid")) or str(position)
            when = as_time(message.get("created_at"), self.zone) or when
            # `text` repeats the blocks, with the thinking and notices about tool calls mixed in.
            if text := self._texts(message.get("content")) or as_text(message.get("text")):
                messages.append(ExportedMessage(key, role, when, text))
            for number, attachment in enumerate(as_list(message.get("attachments"))):
                if text := as_text(as_dict(attachment).get("extracted_content")):
                    messages.append(ExportedMessage(f"{key}/{number}", ATTACHMENT, when, text))
        title = as_text(item.get("name"))
        return ExportedChat("claude", as_text(item.get("uuid")) or f"{began.timestamp()} {title}", title, messages)

    def _shown_branch(self, item: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
        """The messages from the root to the current node; other branches were edited away."""
        nodes = {key: as_dict(node) for key, node in as_dict(item["mapping"]).items()}
        key = as_text(item.get("current_node"))
        if key not in nodes:
            parents = {as_text(node.get("parent")) for node in nodes.values()}
            key = next((leaf for leaf in reversed(nodes) if leaf not in parents), "")
        branch = []
        while (node := nodes.pop(key, None)) is not None:  # popping ends a loop of parents too
            if message := as_dict(node.get("message")):
                branch.append((key, message))
            key = as_text(node.get("parent"))
        for node in nodes.values():
            if node.get("message"):
                self._skip("a message that was edited or regenerated away")
        return branch[::-1]

    def _texts(self, parts: Any) -> str:
        texts = []
        for part in as_list(parts):
            text = part if isinstance(part, str) else as_dict(part).get("text")
            if not isinstance(text, str):
                self._skip(_NOT_TEXT)
            texts.append(as_text(text))
        return "\n\n".join(filter(None, texts))

    def _start(self, value: Any) -> datetime:
        return as_time(value, self.zone) or self.file.modified.astimezone(self.zone)

    def _skip(self, reason: str) -> None:
        self.report.skip(self.file.name, reason)
