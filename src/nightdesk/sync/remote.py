"""The git remote. It is not contacted until the owner has said that it may hold private notes."""

import re
from dataclasses import dataclass
from pathlib import Path

from nightdesk.errors import NightdeskError, UsageError
from nightdesk.store.git import Git

INCOMING = "refs/nightdesk/incoming"
_USUAL_NAME, _SPARE_NAME = "origin", "nightdesk"
_CREDENTIALS = re.compile(r"(?<=://)[^/@\s]*:[^/\s]*@|(?<=https://)[^/@\s]+@|(?<=http://)[^/@\s]+@")
_OVERTAKEN = ("fetch first", "non-fast-forward", "stale info", "cannot lock ref", "failed to update ref")
# Gives up on a stalled HTTP transfer.
_PATIENCE = {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "60"}


@dataclass(frozen=True)
class Remote:
    git: Git
    name: str
    branch: str
    address: str  # every place that git would fetch from or push to, without passwords
    new_url: str | None = None

    @property
    def tracking_ref(self) -> str:
        return f"refs/remotes/{self.name}/{self.branch}"

    def register(self) -> None:
        if self.new_url:
            known = self.name in self.git.run("remote").split()
            self.git.run("remote", "set-url" if known else "add", self.name, self.new_url)
            self.git.call("config", "--unset-all", f"remote.{self.name}.pushurl")

    def fetch(self) -> str | None:
        """Their newest commit; None if the remote is empty. The tracking ref stays, as a record of what we merged."""
        branches = [
            row.partition("\trefs/heads/")[2] for row in self._reach("ls-remote", "--heads", self.name).splitlines()
        ]
        if self.branch not in branches:
            if branches:
                raise NightdeskError(
                    f"{self.address} has no branch {self.branch}, but has {', '.join(branches)}. If that is this mind, "
                    f"run `git branch -m {branches[0]}` in {self.git.root}; otherwise use an empty repository."
                )
            return None
        self._reach(
            "fetch",
            "-q",
            "--no-tags",
            "--no-write-fetch-head",
            "--refmap=",
            self.name,
            f"+refs/heads/{self.branch}:{INCOMING}",
        )
        return self.git.run("rev-parse", INCOMING).strip()

    def push(self, commit: str, replacing: str | None) -> bool:
        """False if another machine pushed first. Only `replacing`, the very commit that we saw, can be overwritten."""
        target = f"refs/heads/{self.branch}"
        lease = [f"--force-with-lease={target}:{replacing}"] if replacing else []
        try:
            self._reach("push", "-q", "--no-follow-tags", *lease, self.name, f"{commit}:{target}")
        except NightdeskError as error:
            if "denying" not in str(error) and any(sign in str(error) for sign in _OVERTAKEN):
                return False
            raise
        return True

    def _reach(self, *args: str) -> str:
        result = self.git.call(*args, env=_PATIENCE)
        if result.returncode:
            said = _CREDENTIALS.sub("", result.stderr.decode(errors="replace").strip())
            raise NightdeskError(
                f"Could not sync with {self.address}. Nothing is lost: mend what git reports and run `sync` again.\n{said}"
            )
        return result.stdout.decode(errors="replace")


def choose_remote(git: Git, given: str | None, last_used: str | None) -> Remote:
    """`given` is a remote's name, a URL or a path. Nothing is changed or contacted."""
    local = git.call("symbolic-ref", "-q", "--short", "HEAD").stdout.decode().strip()
    if not local:
        raise NightdeskError(f"{git.root} is not on a branch. Run `git switch main` there, then sync again.")
    upstream, merge = (
        git.call("config", f"branch.{local}.{key}").stdout.decode().strip() for key in ("remote", "merge")
    )
    names = git.run("remote").split()
    if given and given not in names:
        url = _as_url(given)
        given = next((name for name in names if git.run("remote", "get-url", name).strip() == url), None)
        if given is None:
            return Remote(
                git, _SPARE_NAME if _USUAL_NAME in names else _USUAL_NAME, local, _CREDENTIALS.sub("", url), url
            )
    name = next((name for name in (given, last_used, upstream, _USUAL_NAME) if name in names), None)
    if name is None:
        raise UsageError(
            "This mind has no git remote yet. Make an empty private repository, then run `nightdesk sync URL`."
        )
    urls = git.run("remote", "get-url", name) + git.run("remote", "get-url", "--push", "--all", name)
    address = " and ".join(dict.fromkeys(_CREDENTIALS.sub("", urls).splitlines()))
    return Remote(git, name, merge.removeprefix("refs/heads/") if name == upstream and merge else local, address)


def _as_url(given: str) -> str:
    path = Path(given).expanduser()
    if path.exists():
        return str(path.resolve())
    if ":" not in given or given.startswith("-"):
        raise UsageError(
            f"{given} is not a remote, a URL or a folder. Make a repository there with `git init --bare -b main`."
        )
    return given
