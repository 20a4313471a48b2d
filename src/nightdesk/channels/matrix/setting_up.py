"""`channel add matrix`: signs in, makes the owner's room, and verifies the owner's devices."""

import re
from contextlib import closing, suppress
from dataclasses import replace

from nightdesk.channels.matrix import account as accounts
from nightdesk.channels.matrix.account import NAME, Account, SignedOut, in_words, keys_file, members, spaced
from nightdesk.channels.matrix.syncing import sync
from nightdesk.channels.protocol import Dialogue
from nightdesk.channels.tokens import keep_token, keys_folder
from nightdesk.errors import NightdeskError
from nightdesk.privacy.gate.matrix_api import Homeserver, HomeserverError
from nightdesk.privacy.gate.matrix_keys import Keys, password_proof
from nightdesk.store.layout import SETTINGS
from nightdesk.store.mind import Mind
from nightdesk.store.settings.channels import MATRIX_USER
from nightdesk.store.settings.editing import with_setting


def set_up(mind: Mind, dialogue: Dialogue, code: str) -> None:
    owner = (
        mind.settings.channels.matrix.owner or dialogue.ask("Your own Matrix id, such as @ada:example.org: ").strip()
    )
    if not re.fullmatch(MATRIX_USER, owner):
        raise NightdeskError("That is no Matrix id. Your app shows yours in its settings, as @name:server.")
    with in_words():
        account, server = _signed_in(mind) or _sign_in(mind, dialogue, owner)
        if is_invited := account.owner != owner:
            room = _make_room(server, account, owner)
            account = accounts.update(mind, account.device, owner=owner, room=room, verified=[])
        elif is_invited := owner not in members(server, account.room):
            server.post("rooms", account.room, "invite", body={"user_id": owner})
        if is_invited:
            dialogue.say(f"In your Matrix app, accept the invitation from {account.user}.")
        if code:
            accounts.update(mind, account.device, code=code, verified=[])
            dialogue.say(f"Send {code} in the room with {account.user}. The device that sends it is verified.")
        else:
            accounts.update(mind, account.device, verified=_verified_by_eye(server, account, dialogue))


def _signed_in(mind: Mind) -> tuple[Account, Homeserver] | None:
    with suppress(SignedOut), in_words():
        account, server, keys = accounts.connect(mind)
        keys.close()
        server.get("account", "whoami")
        return account, server
    return None


def _sign_in(mind: Mind, dialogue: Dialogue, owner: str) -> tuple[Account, Homeserver]:
    """As a new device. The password is used here, and not kept."""
    dialogue.say("Nightdesk needs a Matrix account of its own. Register one in any Matrix app, if it has none.")
    address = mind.settings.channels.matrix.homeserver or dialogue.ask("Its homeserver, such as https://matrix.org: ")
    anonymous = Homeserver(address := address.strip())
    name, password = dialogue.ask("Its user name: ").strip(), dialogue.ask_secret("Its password: ")
    try:
        login = anonymous.post(
            "login", body=password_proof(name, password) | {"initial_device_display_name": "Nightdesk"}
        )
    except HomeserverError as error:
        if error.status in (400, 401, 403):
            raise NightdeskError(f"{error}. Check the name and the password, and run this again.") from None
        raise
    server, user, device = Homeserver(address, login["access_token"]), login["user_id"], login["device_id"]
    if user == owner:
        server.post("logout", body={})
        raise NightdeskError("That is your own account. Register another for Nightdesk, and run this again.")
    since = sync(server)["next_batch"]
    for folder in (keys_folder(mind, NAME).parent, keys_folder(mind, NAME)):
        folder.mkdir(mode=0o700, exist_ok=True)
    with closing(Keys(server, keys_file(mind, device), user, device)) as keys:
        keys.publish()
        _cross_sign(server, keys, user, password, dialogue)
    account, earlier = Account(address, user, device, keys.fingerprint, since), accounts.load(mind)
    if earlier and earlier.user == user:  # the room and the verified devices stay
        account = replace(earlier, homeserver=address, device=device, fingerprint=keys.fingerprint)
    with mind.change("Name the Matrix homeserver") as change:
        change.edit(SETTINGS, lambda text: with_setting(text, "channels.matrix.homeserver", address))
    accounts.save(mind, account)
    keep_token(mind, NAME, login["access_token"])
    for stale in set(keys_folder(mind, NAME).glob("keys-*")) - {keys_file(mind, device)}:
        with suppress(OSError):  # on Windows, the daemon may still have it open
            stale.unlink()
    dialogue.say(f"Signed in as {user}. This session's key is:\n  {spaced(keys.fingerprint)}")
    return account, server


def _cross_sign(server: Homeserver, keys: Keys, user: str, password: str, dialogue: Dialogue) -> None:
    consequence = "Apps that write only to cross-signed sessions will not reach Nightdesk."
    if user in server.post("keys", "query", body={"device_keys": {user: []}}).get("master_keys", {}):
        dialogue.say(f"{user} already has a cross-signing identity. A new one leaves its other sessions unverified.")
        if not _agrees(dialogue, "Replace it, so that apps trust this session?"):
            return dialogue.say(consequence)
    try:
        return keys.cross_sign(password)
    except HomeserverError as error:
        return dialogue.say(f"This session is not cross-signed. {error}. {consequence}")


def _make_room(server: Homeserver, account: Account, owner: str) -> str:
    """Encrypted from its first event. Only the assistant may invite to it."""
    if owner == account.user:
        raise NightdeskError(f"{owner} is Nightdesk's account. Give the id of your own.")
    room = {
        "name": "Nightdesk",
        "preset": "private_chat",
        "is_direct": True,
        "invite": [owner],
        "power_level_content_override": {"invite": 100},
        "initial_state": [
            {"type": "m.room.encryption", "state_key": "", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}
        ],
    }
    return str(server.post("createRoom", body=room)["room_id"])


def _verified_by_eye(server: Homeserver, account: Account, dialogue: Dialogue) -> list[str]:
    """Trust is in the key, so a server that lies about a device's name gains nothing."""
    listed = server.post("keys", "query", body={"device_keys": {account.owner: []}})["device_keys"]
    if not listed.get(account.owner):
        dialogue.say(f"The server lists no device of {account.owner}. Sign in on one, and run this again.")
        return account.verified
    dialogue.say("These are your devices. On each, the app's settings show its own session key.")
    verified = []
    for device, described in listed[account.owner].items():
        key = str(described.get("keys", {}).get(f"ed25519:{device}"))
        name = re.sub(r"[^\w .:()-]", "", f"{device} {described.get('unsigned', {}).get('device_display_name') or ''}")
        if re.fullmatch(r"[A-Za-z0-9+/]{43}", key):
            dialogue.say(f"{name.strip()[:80]}, {'verified' if key in account.verified else 'new'}:\n  {spaced(key)}")
            if key in account.verified:
                is_trusted = _agrees(dialogue, "Keep trusting it?", usually=True)
            else:
                is_trusted = _agrees(dialogue, "Does that device show this very key?")
            verified += [key] * is_trusted
    return verified


def _agrees(dialogue: Dialogue, question: str, usually: bool = False) -> bool:
    answer = dialogue.ask(f"{question} [{'Y/n' if usually else 'y/N'}] ").strip().lower()
    return answer in ("y", "yes") if answer else usually
