"""The owner's phone, with the daemon's steps taken one after another."""

from datetime import timedelta

from nightdesk.channels.answering import answer_next
from nightdesk.channels.notices import post_notices
from nightdesk.channels.receiving import fetch_attachments, receive
from nightdesk.channels.sending import send_due
from nightdesk.channels.telegram import open_channel
from nightdesk.scheduler.tick import quick_part
from telegram_standin import OWNER


class Phone:
    def __init__(self, desk, server):
        self.desk, self.server = desk, server
        self.restart()

    def restart(self):
        self.channel = open_channel(self.desk.mind)

    def run(self, minutes_later=0):
        """Gives the texts that were sent meanwhile, to any chat."""
        mind, before = self.desk.mind, len(self.server.sent)
        mind.clock.set(mind.clock.now() + timedelta(minutes=minutes_later))
        receive(mind, "telegram", self.channel)
        fetch_attachments(mind, "telegram", self.channel)
        while answer_next(self.desk):
            pass
        if minutes_later:
            quick_part(self.desk)
        post_notices(self.desk, "telegram")
        send_due(mind, "telegram", self.channel)
        return [message["text"] for message in self.server.sent[before:]]

    def ask(self, text=None, sender=OWNER, **more):
        self.server.say(sender, text, **more)
        return "\n".join(self.run())

    def press(self, label, message=None):
        self.server.press(label, message or self.server.sent[-1])
        return "\n".join(self.run())
