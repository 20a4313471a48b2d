"""The owner, working on the mind with git."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

_QUARREL = "workspace/plan.txt"


@dataclass
class Owner:
    home: Path

    def git(self, *args, check=True):
        command = ["git", "-c", "user.name=Pat", "-c", "user.email=pat@example.org", *map(str, args)]
        env = os.environ | {"GIT_EDITOR": "true"}
        done = subprocess.run(command, cwd=self.home, env=env, capture_output=True, text=True)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done.stdout

    def read(self, path="MEMORY.md"):
        return (self.home / path).read_text()

    def edit(self, pattern, new, path="MEMORY.md"):
        text, count = re.subn(pattern, new, self.read(path))
        assert count
        (self.home / path).write_text(text)

    def commit(self, files):
        for path, text in files.items():
            (self.home / path).write_text(text)
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "Notes")

    def part_ways(self, name="side", path=_QUARREL):
        """Makes a branch that conflicts with main."""
        start = self.read(path) if path != _QUARREL else ""
        self.git("switch", "-c", name)
        self.commit({path: f"{start}- {name} says left\n"})
        self.git("switch", "main")
        self.commit({path: f"{start}- main says right to {name}\n"})

    def conflicts(self):
        return self.git("diff", "--name-only", "--diff-filter=U").splitlines()

    def begin(self, command, name="side"):
        self.git(command, name, check=False)
        assert self.conflicts()

    def finish(self, command):
        """Keeps both sides of each conflict."""
        while True:
            for path in self.conflicts():
                (self.home / path).write_text(re.sub(r"(?m)^[<=>]{7}.*\n", "", self.read(path)))
            self.git("add", "-A")
            self.git(command, "--continue", check=False)
            if not self.conflicts():
                return
