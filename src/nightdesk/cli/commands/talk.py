"""Talking to it, and telling it what to remember."""

from nightdesk.cli.call import Call, Commands
from nightdesk.cli.model_offer import offer_model
from nightdesk.errors import NightdeskError
from nightdesk.notices import warn


def register(commands: Commands) -> None:
    parser = commands.add("chat", "Open the conversation", chat)
    parser.add_argument("--new", action="store_true", help="start afresh, even if the last message is recent")
    parser.add_argument("--conversation", metavar="ID", help="reopen this one; `conversations` lists them")
    parser = commands.add("ask", "Take one turn; it continues a conversation that is under 30 minutes old", ask)
    parser.add_argument("text", metavar="TEXT", nargs="+", help="the message; - reads one from each line of input")
    parser.add_argument("--new", action="store_true", help="start a new conversation")
    parser.add_argument("--conversation", metavar="ID", help="continue this one however old, or begin one of this name")
    parser.add_argument(
        "--speaker", metavar="NAME", default="you", help="who says it, if not you; nothing of yours is then drawn on"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--private", action="store_true", help="keep it on this machine")
    where.add_argument("--cloud", action="store_true", help="send it to Claude")
    parser.add_argument(
        "--attach", metavar="FILE", action="append", default=[], help="a document, a picture or a recording"
    )
    parser = commands.add("remember", "Add a fact to MEMORY.md", remember)
    parser.add_argument("text", metavar="TEXT", nargs="+", help="the fact; - reads one from each line of input")
    parser.add_argument("--private", action="store_true", help="never let it leave this machine")
    parser.add_argument("--category", metavar="PATH", help="its headings, such as People/Family")
    parser.add_argument("--importance", type=int, metavar="1-5", help="5 puts it in every prompt")


def chat(call: Call) -> None:
    from nightdesk.cli.chat.conversation import converse

    offer_model(call)
    converse(call)


def _failed(call: Call, error: NightdeskError) -> int:
    """With `-`, a line that fails still gets its line of output, and the next one is tried."""
    if call.args.text != ["-"]:
        raise error
    warn(str(error))
    call.emit({"error": str(error), "status": error.exit_status}, " ")
    return error.exit_status


def ask(call: Call) -> int:
    from nightdesk.cli.chat.showing import take_and_show

    offer_model(call)
    args, status = call.args, 0
    private = True if args.private else False if args.cloud else None
    for text in call.texts(args.text):
        try:
            take_and_show(
                call,
                text,
                args.new or args.text == ["-"],
                private,
                args.attach,
                args.text == ["-"],
                args.conversation,
                args.speaker,
            )
        except NightdeskError as error:
            status = _failed(call, error)
    return status


def remember(call: Call) -> int:
    from nightdesk.memory.dictation import confirmation

    args, status = call.args, 0
    category = [part.strip() for part in (args.category or "").split("/") if part.strip()]
    for text in call.texts(args.text):
        try:
            saved = call.assistant.remember(text, private=args.private, category=category, importance=args.importance)
        except NightdeskError as error:
            status = _failed(call, error)
            continue
        entry = saved.entry
        data = {
            "path": entry.path,
            "line": entry.line,
            "commit": saved.commit or call.mind.git.head(),
            "id": entry.ref,
            "private": call.desk.classifier.judge_entry(entry).private,
        }
        call.emit(data, confirmation(entry))
    return status
