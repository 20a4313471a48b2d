"""Small git steps, and the run state, that the parts of sync share."""

from nightdesk.store.git import Git
from nightdesk.store.machines import this_machine
from nightdesk.store.mind import Mind

STATE = "sync"


def remember(mind: Mind, **facts: object) -> None:
    with mind.state.edit(STATE, dict[str, object]()) as state:
        state.update(facts)


def resolve(git: Git, name: str) -> str:
    return git.run("rev-parse", name).strip()


def is_ancestor(git: Git, older: str, newer: str) -> bool:
    return git.call("merge-base", "--is-ancestor", older, newer).returncode == 0


def commit_tree(mind: Mind, tree: str, subject: str, *parents: str) -> str:
    now = mind.clock.now().isoformat(timespec="seconds")
    options = [part for parent in parents for part in ("-p", parent)]
    message = f"{subject}\n\nMerged entry by entry on {this_machine(mind)}."
    env = {"GIT_AUTHOR_DATE": now, "GIT_COMMITTER_DATE": now}
    return mind.git.run("commit-tree", tree, *options, "-m", message, env=env).strip()
