"""A channel's token: from the environment, or from a file outside git, which a service can read too."""

import os
from pathlib import Path

from nightdesk.store.files import read_bytes, write_atomically
from nightdesk.store.mind import Mind


def token_of(mind: Mind, channel: str) -> str:
    return (
        _in_environment(mind, channel) or (read_bytes(token_file(mind, channel)) or b"").decode(errors="replace")
    ).strip()


def keep_token(mind: Mind, channel: str, token: str) -> None:
    file = token_file(mind, channel)
    file.parent.mkdir(mode=0o700, exist_ok=True)
    file.touch(mode=0o600)
    write_atomically(file, token.encode())


def keep_tokens_for_service(mind: Mind) -> None:
    """A service does not inherit the shell's environment."""
    for channel in mind.settings.channels.paired:
        if token := _in_environment(mind, channel):
            keep_token(mind, channel, token)


def token_file(mind: Mind, channel: str) -> Path:
    return mind.state_dir / "tokens" / channel


def keys_folder(mind: Mind, channel: str) -> Path:
    """For what a channel keeps that is as secret as its token."""
    return token_file(mind, channel).with_suffix(".keys")


def _in_environment(mind: Mind, channel: str) -> str:
    return os.environ.get(mind.settings.channels.sections[channel].TOKEN, "")
