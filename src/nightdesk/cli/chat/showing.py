"""Takes one turn and shows it: the streamed reply, what was saved, the route and the memories used."""

from collections.abc import Sequence
from functools import partial

from nightdesk.agenda.approvals import Action, Answer
from nightdesk.cli.call import Call
from nightdesk.cli.chat.screen import screen_for
from nightdesk.store.records import OWNER
from nightdesk.turn.event import Outcome


def _footer(outcome: Outcome) -> str:
    places = ", ".join(dict.fromkeys(entry.place for entry in outcome.sources))
    return f"[{outcome.route}: {outcome.reason}{f' | from {places}' if places else ''}]"


def take_and_show(
    call: Call,
    text: str,
    new: bool,
    private: bool | None = None,
    attachments: Sequence[str] = (),
    one_line: bool = False,
    conversation: str | None = None,
    speaker: str = OWNER,
) -> Outcome:
    ask = partial(call.assistant.ask, text, new=new, private=private, conversation=conversation, speaker=speaker)
    files = [call.path(name) for name in attachments]
    if call.args.json or one_line:
        outcome = ask(attachments=files, stop=call.stop_token, asker=call.asker)
        call.emit(outcome.to_json(), " ".join(outcome.reply.text.split()) or " ")
        return outcome
    with screen_for(call.streams.out, call.streams.err) as screen:
        streamed, ask_owner = False, call.asker

        def on_text(piece: str) -> None:
            nonlocal streamed
            streamed |= bool(piece)
            screen.write(piece)

        def asker(action: Action) -> Answer:
            assert ask_owner
            screen.end()
            return ask_owner(action)

        outcome = ask(attachments=files, stop=call.stop_token, on_text=on_text, asker=asker if ask_owner else None)
        screen.end()
        if not streamed or outcome.route == "none" or outcome.is_receipt:
            call.emit(None, outcome.reply.text)
        for line in (*outcome.notes, _footer(outcome)):
            screen.aside(line)
        for greeting in outcome.greetings:
            screen.aside(f"\n{greeting.text}")
    return outcome
