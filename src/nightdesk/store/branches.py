"""Which git states the mind may be written in, and the branches that it has been written on."""

from nightdesk.errors import NightdeskError
from nightdesk.notices import warn
from nightdesk.store.git import Git
from nightdesk.store.state import State

_STATE = "branches"  # the first is the mind's own


class Branches:
    def __init__(self, git: Git, state: State) -> None:
        self._git, self._state = git, state
        self._told: str | None = None

    def obstacle(self) -> str | None:
        """Why a change could not be kept, and what to do. A commit on no branch is lost at the next switch."""
        if self._git.branch() or self._git.unfinished():
            return None
        own = next(iter(self._existing()), "main")
        return (
            f"git has no branch checked out in {self._git.root}, so a change would be lost at the next switch. "
            f"Run `git switch {own}` there, or `git switch -c NAME` to go on from this version."
        )

    def check_writable(self) -> None:
        if obstacle := self.obstacle():
            raise NightdeskError(f"Nothing was saved: {obstacle}")

    def note_commit(self) -> None:
        """Says so, once, if it went to another branch than the mind's own."""
        here, known = self._git.branch(), self._state.read(_STATE, list[str]())
        if here is None or here in (self._told, *known[:1]):
            return
        self._state.write(_STATE, known := list(dict.fromkeys([*self._existing(), here])))
        if known[0] != here:
            self._told = here
            warn(
                f"Saved on the branch {here}, so {known[0]} lacks it until you merge. "
                f"If the mind is to stay on {here}, run `nightdesk init`."
            )

    def adopt(self) -> None:
        """Makes the branch that is out the mind's own."""
        if here := self._git.branch():
            self._state.write(_STATE, list(dict.fromkeys([here, *self._existing()])))

    def others(self) -> dict[str, str]:
        """Those that are not checked out, each with its newest commit. With only one branch in use, git is not asked."""
        here = self._git.branch()
        return self._tips([name for name in self._state.read(_STATE, list[str]()) if name != here])

    def _existing(self) -> list[str]:
        return list(self._tips(self._state.read(_STATE, list[str]())))

    def _tips(self, names: list[str]) -> dict[str, str]:
        listing = names and self._git.run("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads")
        tips = dict(row.split(" ") for row in (listing or "").split("\n") if row)
        return {name: tips[name] for name in names if name in tips}
