"""Finds out who the owner is on a channel: whoever sends the code that only their terminal has shown."""

import secrets
import shutil
import time
from contextlib import closing, suppress

from nightdesk.channels.mail import Mail, key_of
from nightdesk.channels.protocol import Channel, Dialogue, Inbound, Outbound, Unreachable, module_of
from nightdesk.channels.tokens import keys_folder, token_file
from nightdesk.errors import NightdeskError
from nightdesk.privacy.gate.chats import clear_for_chat
from nightdesk.privacy.gate.ledger import Ledger
from nightdesk.privacy.labels import fixed
from nightdesk.store.layout import SETTINGS
from nightdesk.store.mind import Mind
from nightdesk.store.settings.editing import with_setting

_CODE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"  # none that look alike
_WAIT_SECONDS = 600
_MOST_FAILURES = 3
_WELCOME = "We are paired. Try: remind me in 2 minutes to stretch. /help shows more."


def pair(mind: Mind, name: str, dialogue: Dialogue) -> None:
    """A channel that has its owner only has its token checked and kept: the daemon may be reading it."""
    module = module_of(name)
    if mind.settings.channels.sections[name].owner:
        return module.prepare(mind, dialogue, "")
    code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(8))
    module.prepare(mind, dialogue, code)
    dialogue.say(f"Waiting up to {_WAIT_SECONDS // 60} minutes for the code. Ctrl-C gives up.")
    with closing(module.open_channel(mind)) as channel:
        messages = _up_to_the_code(code, channel)
        owner, welcome = messages[-1].sender, Outbound(key_of(name, messages[-1].id), messages[-1].chat, _WELCOME)
        # The channel will give these again, and what came before the code was not known to be the owner's.
        Mail(mind).pass_over(messages)
        clear_for_chat(Ledger(mind), name, "a message to you", fixed(_WELCOME), may_carry_private=False)
        with suppress(NightdeskError):
            channel.send(welcome)
    with mind.change(f"Pair {name}") as change:
        change.edit(SETTINGS, lambda text: with_setting(text, f"channels.{name}.owner", owner))
    return None


def unpair(mind: Mind, name: str) -> None:
    if mind.settings.channels.sections[name].owner:
        with mind.change(f"Unpair {name}") as change:
            change.edit(SETTINGS, lambda text: with_setting(text, f"channels.{name}.owner", ""))
            if mind.settings.channels.sections[name].groups:
                change.edit(SETTINGS, lambda text: with_setting(text, f"channels.{name}.groups", []))
    token_file(mind, name).unlink(missing_ok=True)
    shutil.rmtree(keys_folder(mind, name), ignore_errors=True)
    Mail(mind).keep_only(mind.settings.channels.paired)


def _up_to_the_code(code: str, channel: Channel) -> list[Inbound]:
    deadline, failures = time.monotonic() + _WAIT_SECONDS, 0
    while time.monotonic() < deadline:
        try:
            messages = channel.receive()
        except Unreachable as error:
            if (failures := failures + 1) >= _MOST_FAILURES:
                raise
            time.sleep(error.retry_after or 1)
            continue
        for number, message in enumerate(messages, 1):
            if message.direct and message.text.upper().split()[-1:] == [code]:
                return messages[:number]
        channel.confirm()
    raise NightdeskError("The code did not arrive in time, so nobody was let in. Run the command again for a new one.")
