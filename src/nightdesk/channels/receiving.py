"""Takes messages from a channel. Each is on disk before the channel hears that it came."""

from nightdesk.channels.admission import is_let_in
from nightdesk.channels.mail import Mail, Received
from nightdesk.channels.protocol import Channel, Inbound, Refused
from nightdesk.store.files import write_atomically
from nightdesk.store.mind import Mind


def receive(mind: Mind, name: str, channel: Channel) -> None:
    """One poll. Whatever is not let in is dropped here, unstored."""
    messages = channel.receive()
    settings = mind.settings.channels.sections[name]
    arrivals = [
        Received(message, channel.may_carry_private(message.chat), fetched=not wants_its_files(message))
        for message in messages
        if is_let_in(settings, message)
    ]
    if arrivals:
        Mail(mind).store(arrivals)
    channel.confirm()


def wants_its_files(message: Inbound) -> bool:
    """A file would be kept in the owner's mind, so a group may send only speech."""
    return bool(message.attachments) and (message.direct or all(each.is_voice for each in message.attachments))


def fetch_attachments(mind: Mind, name: str, channel: Channel) -> None:
    mail = Mail(mind)
    for received in mail.received():
        if received.message.channel == name and not received.fetched:
            try:
                for attachment, file in zip(received.message.attachments, mail.files_of(received), strict=True):
                    write_atomically(file, channel.download(attachment))
                mail.update(received.key, fetched=True)
            except Refused as why:
                mail.update(received.key, fetched=True, trouble=str(why))
