"""A Bot API on loopback that keeps Telegram's documented rules for offsets, lengths, entities and buttons."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "7:scripted-SECRET"
BOT = {"id": 7, "is_bot": True, "first_name": "Nightdesk", "username": "desk_bot"}
OWNER, GUEST, STRANGER, GROUP, OTHER_GROUP = 1001, 2002, 3003, -500, -600


class Refusal(Exception):
    """The status, the description and any parameters."""


class ScriptedTelegram:
    """`fault(method, given)` may raise a Refusal, or ConnectionError to hang up."""

    def __init__(self):
        self.updates, self.sent, self.calls, self.files = [], [], [], {}
        self.fault = lambda method, given: None
        self.longest_poll = 0
        self._count, self._news = 0, threading.Condition()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.telegram = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def say(self, sender, text=None, chat=None, name="Ada", **more):
        place = {"id": chat, "type": "supergroup"} if chat else {"id": sender, "type": "private"}
        person = {"id": sender, "is_bot": False, "first_name": name}
        self.update(message={"chat": place, "from": person, **({"text": text} if text else {}), **more})

    def press(self, label, message, sender=OWNER):
        (data,) = [
            key["callback_data"] for key in message["reply_markup"]["inline_keyboard"][0] if key["text"] == label
        ]
        chat = {"id": sender, "type": "private"}
        self.update(callback_query={"id": "press", "from": {"id": sender}, "message": {"chat": chat}, "data": data})

    def update(self, **content):
        with self._news:
            self._count += 1
            self.updates.append({"update_id": self._count, **content})
            self._news.notify_all()

    def texts(self, chat=OWNER):
        return [message["text"] for message in self.sent if message["chat_id"] == chat]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, method, given):
        self.calls.append(method)
        self.fault(method, given)
        if method == "getUpdates":
            with self._news:
                self.updates = [update for update in self.updates if update["update_id"] >= given["offset"]]
                self._news.wait_for(lambda: self.updates, min(given["timeout"], self.longest_poll))
                return self.updates[:100]
        if method == "sendMessage":
            length = len(given["text"].encode("utf-16-le")) // 2
            keys = given.get("reply_markup", {"inline_keyboard": [[]]})["inline_keyboard"][0]
            if (
                not given["text"].strip()
                or length > 4096
                or any(len(key["callback_data"].encode()) > 64 for key in keys)
            ):
                raise Refusal(400, "Bad Request: message is empty or too long")
            assert all(each["offset"] + each["length"] <= length for each in given.get("entities", []))
            self.sent.append(given)
        if method == "getFile":
            if given["file_id"] not in self.files:
                raise Refusal(400, "Bad Request: file is too big")
            return {"file_path": given["file_id"]}
        return BOT if method == "getMe" else True


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def reply(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.reply(200, self.server.telegram.files[self.path.removeprefix(f"/file/bot{TOKEN}/")])

    def do_POST(self):
        given = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            if not self.path.startswith(f"/bot{TOKEN}/"):
                raise Refusal(401, "Unauthorized")
            status, body = 200, {"ok": True, "result": self.server.telegram.answer(self.path.split("/")[2], given)}
        except Refusal as refusal:
            status, description, *parameters = refusal.args
            body = {"ok": False, "error_code": status, "description": description, "parameters": dict(*parameters)}
        self.reply(status, json.dumps(body).encode())
