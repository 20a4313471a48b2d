"""Reads the conversations in ChatGPT's and Claude's exports."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from nightdesk.importing.citation_marks import without_citation_marks
from nightdesk.importing.import_report import ImportReport
from nightdesk.importing.json_stream import array_items
from nightdesk.importing.json_values import as_dict, as_list, as_text, as_time
from nightdesk.importing.source import SourceFile

USER, ASSISTANT, ATTACHMENT = "user", "assistant", "attachment"
_ROOT = "00000000-0000-4000-8000-000000000000"
_NOT_TEXT = "an image, a recording or a tool call"
_EDITED_AWAY = "a message that was edited or regenerated away"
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
    is_empty = True
    for outer in array_items(file, report, advance):
        for item in map(as_dict, as_list(as_dict(outer).get("conversations")) or [outer]):
            is_empty = False
            if "mapping" not in item and "chat_messages" not in item:
                report.skip(file.name, "an item that is not a conversation")
            elif (chat := reader.chatgpt(item) if "mapping" in item else reader.claude(item)).messages:
                yield chat
            else:
                report.skip(file.name, "a conversation with no text")
    if is_empty and not report.damaged:
        report.skip(file.name, "it holds no conversation")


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
            if text := without_citation_marks(self._texts(as_dict(message.get("content")).get("parts") or [None])):
                messages.append(ExportedMessage(key, role, when, text))
        key = as_text(item.get("conversation_id") or item.get("id"))
        title = as_text(item.get("title"))
        return ExportedChat("chatgpt", key or f"{began.timestamp()} {title}", title, messages)

    def claude(self, item: dict[str, Any]) -> ExportedChat:
        began = when = self._start(item.get("created_at"))
        messages = []
        for position, message in self._last_branch(item):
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
                else:
                    self._skip(_NOT_TEXT)
            if len(as_list(message.get("files"))) > len(as_list(message.get("attachments"))):
                self._skip(_NOT_TEXT)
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
                self._skip(_EDITED_AWAY)
        return branch[::-1]

    def _last_branch(self, item: dict[str, Any]) -> list[tuple[int, dict[str, Any]]]:
        """Claude lists every branch in one row. Each message on the way to the latest comes with its position."""
        messages = list(map(as_dict, as_list(item.get("chat_messages"))))
        if not any(message.get("parent_message_uuid") for message in messages):
            return list(enumerate(messages))
        positions = {key: at for at, message in enumerate(messages) if (key := as_text(message.get("uuid")))}
        parents, leaf = {}, positions.get(as_text(item.get("current_leaf_message_uuid")))
        for at, message in enumerate(messages):
            # A parent that is not listed is the root, or was not exported: it stands before its first child.
            parent = as_text(message.get("parent_message_uuid")) or _ROOT
            known = positions.setdefault(parent, -1 if parent == _ROOT else at - 1)
            parents[at] = known if "parent_message_uuid" in message else at - 1
        if leaf is None:
            leaves, began = parents.keys() - set(parents.values()) or parents.keys(), self._start(None)
            leaf = max(leaves, key=lambda at: (as_time(messages[at].get("created_at"), self.zone) or began, at))
        branch = []
        while leaf in parents:  # popping ends a loop of parents too
            branch.append((leaf, messages[leaf]))
            leaf = parents.pop(leaf)
        for _ in parents:
            self._skip(_EDITED_AWAY)
        return branch[::-1]

    def _texts(self, parts: Any) -> str:
        texts = []
        for part in as_list(parts):
            text = part if isinstance(part, str) else as_dict(part).get("text")
            if not isinstance(text, str) or as_dict(part).get("type") in ("thinking", "injected_prompt_block"):
                self._skip(_NOT_TEXT)
            else:
                texts.append(as_text(text))
        return "\n\n".join(filter(None, texts))

    def _start(self, value: Any) -> datetime:
        return as_time(value, self.zone) or self.file.modified.astimezone(self.zone)

    def _skip(self, reason: str) -> None:
        self.report.skip(self.file.name, reason)
