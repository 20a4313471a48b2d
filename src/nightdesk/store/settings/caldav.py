"""Settings for a calendar on a server."""

import re
from dataclasses import dataclass

from nightdesk.store.settings import setting

PASSWORD = "CALDAV_PASSWORD"


@dataclass(frozen=True)
class CaldavSettings:
    url: str = setting("", f"Your CalDAV server, or one calendar on it. The password is in {PASSWORD}.")
    user: str = setting("", "Your user name there.")
    calendar: str = setting("", "The name of the calendar for new events, if you have several.")
    trusted: bool = setting(False, "Whether a private event may be sent to that server.")

    def __post_init__(self) -> None:
        if self.url and not re.match(r"https?://[^\s/]", self.url):
            raise ValueError("`url` must begin with https://")
        if re.match(r"https?://[^/]*@", self.url):
            raise ValueError(f"`url` must hold no user or password. Use `user`, and {PASSWORD} in the environment")
        if self.url and not self.user:
            raise ValueError("`url` needs a `user`")
