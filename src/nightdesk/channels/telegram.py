"""Telegram, by long polling of its Bot API."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from nightdesk.channels.protocol import Attachment, Channel, Dialogue, Inbound, Outbound, Refused, Unreachable
from nightdesk.channels.splitting import units
from nightdesk.channels.tokens import keep_token, token_of
from nightdesk.errors import NightdeskError
from nightdesk.privacy.gate.telegram_api import BotApi, BotApiError
from nightdesk.store.mind import Mind

NAME = "telegram"
_POLL_SECONDS = 45
_MOST_ENTITIES = 100
_FILES = {
    "voice": "voice.ogg",
    "video_note": "voice.mp4",
    "audio": "recording.mp3",
    "video": "video.mp4",
    "document": "document",
}
_UNREAD_KINDS = {"sticker", "location", "contact", "poll", "dice"}
_REMEDIES = {
    401: "The token is not accepted. Get a new one from @BotFather, and run `nightdesk channel add telegram`.",
    404: "The token is not known. Get a new one from @BotFather, and run `nightdesk channel add telegram`.",
    409: "Another program reads this bot's messages, or it has a webhook. Stop that one, or make a new bot.",
}


def open_channel(mind: Mind) -> Channel:
    if not (token := token_of(mind, NAME)):
        raise Unreachable("This machine has no token for it. Run `nightdesk channel add telegram`.")
    return Telegram(mind, BotApi(mind.settings.channels.telegram.api, token))


def prepare(mind: Mind, dialogue: Dialogue, code: str) -> None:
    api, token, bot = mind.settings.channels.telegram.api, token_of(mind, NAME), None
    with suppress(NightdeskError):
        bot = BotApi(api, token).call("getMe")
    if not bot:
        dialogue.say("In Telegram, send /newbot to @BotFather and answer its two questions. It gives you a token.")
        token = dialogue.ask_secret("Paste the token: ")
        with _in_words():
            bot = BotApi(api, token).call("getMe")
    keep_token(mind, NAME, token)
    if code:
        name = bot["username"]
        dialogue.say(
            f"On your phone, open https://t.me/{name}?start={code} and press Start, or send {code} to @{name}."
        )


@contextmanager
def _in_words(may_be_refused: bool = False) -> Iterator[None]:
    try:
        yield
    except BotApiError as error:
        if may_be_refused and error.status in (400, 403):
            raise Refused(f"Telegram says: {error}.") from None
        cause = f"Telegram says: {error}." if error.status else f"{error}."
        remedy = "Check the network." if not error.status else _REMEDIES.get(error.status, "It is tried again.")
        raise Unreachable(f"{cause} {remedy}", error.retry_after) from None


class Telegram:
    limit = 4096

    def __init__(self, mind: Mind, api: BotApi) -> None:
        self._mind, self._api = mind, api
        self._bot: dict[str, Any] = {}
        self._given: list[dict[str, Any]] = []
        self._offset = 0
        self._connected = False

    def receive(self) -> list[Inbound]:
        # The first poll returns at once, so that the channel's health is known.
        wait, self._connected = _POLL_SECONDS * self._connected, False
        with _in_words():
            self._bot = self._bot or self._api.call("getMe")
            self._given = self._api.call(
                "getUpdates", offset=self._offset, timeout=wait, allowed_updates=["message", "callback_query"]
            )
        # After an idle week the ids start anywhere, and an offset that was kept could skip them.
        self._offset, self._connected = 0, True
        messages = []
        for update in self._given:
            with suppress(LookupError, TypeError):  # a kind that has no sender or no chat
                messages += self._read(update)
        return messages

    def confirm(self) -> None:
        self._offset = max((update["update_id"] + 1 for update in self._given), default=0)
        for press in filter(None, (update.get("callback_query") for update in self._given)):
            if str(press["from"]["id"]) == self.owners_chat():
                with suppress(BotApiError):  # it only stops the button's spinner
                    self._api.call("answerCallbackQuery", callback_query_id=press["id"])

    def send(self, message: Outbound) -> None:
        text = message.text
        # With a preview, Telegram would fetch any address that a model was talked into writing.
        given: dict[str, Any] = {
            "chat_id": int(message.chat),
            "text": text,
            "link_preview_options": {"is_disabled": True},
        }
        if message.buttons:
            row = [{"text": button.label, "callback_data": button.typed} for button in message.buttons]
            given["reply_markup"] = {"inline_keyboard": [row]}
        entities = [
            {"type": style.kind, "offset": units(text[: style.start]), "length": units(text[style.start : style.end])}
            for style in message.styles[:_MOST_ENTITIES]
        ]
        if entities:
            with suppress(Refused), _in_words(may_be_refused=True):  # the words matter more than their styles
                self._api.call("sendMessage", **given, entities=entities)
                return
        with _in_words(may_be_refused=True):
            self._api.call("sendMessage", **given)

    def typing(self, chat: str) -> None:
        with _in_words():
            self._api.call("sendChatAction", chat_id=int(chat), action="typing")

    def download(self, attachment: Attachment) -> bytes:
        with _in_words(may_be_refused=True):
            return self._api.download(self._api.call("getFile", file_id=attachment.handle).get("file_path", ""))

    def owners_chat(self) -> str | None:
        return self._mind.settings.channels.telegram.owner or None

    def may_carry_private(self, chat: str) -> bool:
        return self._mind.settings.channels.telegram.trusted and chat == self.owners_chat()

    def close(self) -> None:
        """No connection is kept open."""

    def _read(self, update: dict[str, Any]) -> list[Inbound]:
        press = update.get("callback_query")
        message = (
            {"chat": press["message"]["chat"], "from": press["from"], "text": press["data"]}
            if press
            else update["message"]
        )
        text, attachments = message.get("text") or message.get("caption", ""), _attachments(message)
        if message["from"].get("is_bot") or not (text or attachments or _UNREAD_KINDS & message.keys()):
            return []
        mention = re.compile(rf"(^/\w+|(?<!\w))@{re.escape(self._bot['username'])}(?!\w)[,:]?", re.I)
        is_reply = message.get("reply_to_message", {}).get("from", {}).get("id") == self._bot["id"]
        inbound = Inbound(
            NAME,
            f"{self._bot['id']}-{update['update_id']}",
            str(message["from"]["id"]),
            str(message["chat"]["id"]),
            mention.sub(r"\1", text).strip(),
            message["from"].get("first_name", ""),
            direct=message["chat"]["type"] == "private",
            addressed=bool(press or is_reply or mention.search(text)),
            forwarded="forward_origin" in message,
            attachments=attachments,
        )
        return [inbound]


def _attachments(message: dict[str, Any]) -> tuple[Attachment, ...]:
    pictures = [Attachment("picture.jpg", largest["file_id"]) for largest in message.get("photo", [])[-1:]]
    files = [
        Attachment(message[kind].get("file_name", name), message[kind]["file_id"], kind in ("voice", "video_note"))
        for kind, name in _FILES.items()
        if kind in message
    ]
    return (*pictures, *files)
