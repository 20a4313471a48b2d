"""Listing and reading earlier conversations."""

from dataclasses import asdict

from nightdesk.cli.call import Call, Commands
from nightdesk.errors import UsageError


def register(commands: Commands) -> None:
    parser = commands.add("conversations", "List earlier conversations, or show one", conversations)
    parser.add_argument("id", metavar="ID", nargs="?", help="the one to show")
    parser.add_argument("-n", type=int, default=20, metavar="COUNT", help="how many to list")


def conversations(call: Call) -> None:
    from nightdesk.conversations import history

    if call.args.id:
        return show(call, call.args.id)
    found = history.listed(call.mind, max(1, call.args.n))
    rows = [f"{each.id}  {each.ended:%a %Y-%m-%d %H:%M}  {each.turns:3}  {each.title}" for each in found]
    advice = "\n`chat --conversation ID` continues one; so does /open ID in chat."
    return call.emit(
        {"conversations": list(map(asdict, found))}, "\n".join(rows) + advice if rows else "There are none yet."
    )


def show(call: Call, conversation_id: str) -> None:
    from nightdesk.conversations import history

    if not (turns := history.transcript(call.mind, conversation_id)):
        raise UsageError(f"There is no conversation {conversation_id!r}. `conversations` lists them.")
    blocks, shown = [], []
    for turn in turns:
        places = [hit.entry.place for hit in call.desk.recall.by_refs(turn.sources).values()] if turn.sources else []
        footer = f"[{turn.route}{f': {turn.reason}' if turn.reason else ''}{' | from ' + ', '.join(places) if places else ''}]"
        lines = [
            f"{turn.at:%a %H:%M} {turn.speaker}> {turn.said}",
            turn.reply,
            *turn.notes,
            footer if turn.route else "",
        ]
        blocks.append("\n".join(filter(None, lines)))
        shown.append({key: value for key, value in asdict(turn).items() if key != "exchange"})
    call.emit({"id": conversation_id, "turns": shown}, "\n\n".join(blocks))
