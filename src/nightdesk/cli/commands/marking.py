"""Marking a stored entry as private, and releasing it."""

from nightdesk.cli.call import Call, Commands
from nightdesk.errors import NightdeskError, UsageError


def register(commands: Commands) -> None:
    parser = commands.add("mark", "Make an entry, and what was made from it, private or not private", mark)
    parser.add_argument("text", metavar="TEXT", nargs="+", help="its id, or some of its words; - reads standard input")
    label = parser.add_mutually_exclusive_group()
    label.add_argument("--private", action="store_true", help="keep it on this machine; the default")
    label.add_argument("--public", action="store_true", help="release it")
    parser.add_argument("--all", action="store_true", help="if several entries fit, take them all")


def mark(call: Call) -> None:
    from nightdesk.memory import naming
    from nightdesk.memory.marking import switch

    desk = call.desk
    for text in call.texts(call.args.text):
        if not (found := naming.named(desk.mind, text)):
            raise NightdeskError(f"No entry matches {text!r}. Try `nightdesk search` to find its words.")
        if not (call.args.all or naming.are_one(found)):
            raise UsageError(f"{len(found)} entries match. Give more words, an id, or --all:{naming.listing(found)}")
        with desk.recall.one_look():
            switched, commit = switch(desk.mind, desk.classifier, lambda: desk.encoder, found, not call.args.public)
        call.emit(switched.to_json() | {"commit": commit}, switched.receipt)
