"""The narrow questions that a small model is asked: one tool, a few examples, and the owner's message."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nightdesk.models.protocol import Message, Model, Request, ToolCall, ToolSpec
from nightdesk.privacy.labels import Labelled, derive, fixed
from nightdesk.tools.other_languages import spoken_language
from nightdesk.tools.tool import Context, NothingFits, text_spec


@dataclass(frozen=True)
class Form:
    spec: ToolSpec
    instructions: str
    examples: Mapping[str, Mapping[str, str]]
    max_tokens: int = 120


def fill(context: Context, model: Model | None, form: Form, parts: Sequence[Labelled]) -> dict[str, str]:
    """The form's fields, as the model reads them from `parts`. It sees nothing else."""
    if model is None:
        raise NothingFits("That needs a language model.")
    advice = " Keep to the language of the message, and translate nothing." if spoken_language(context) else ""
    messages = [Message("system", fixed(form.instructions + advice))]
    for number, (said, filled) in enumerate(form.examples.items()):
        call = ToolCall(f"example_{number}", form.spec.name, filled)
        messages += [Message("user", fixed(said)), Message("assistant", fixed(""), tool_calls=(call,))]
    messages.append(Message("user", derive("\n".join(part.text for part in parts), *parts)))
    request = Request(
        f"errand: {form.spec.name}",
        tuple(messages),
        (form.spec,),
        None,
        form.max_tokens,
        must_call=True,
        stop_token=context.listener.stop_token,
    )
    if not (calls := model.complete(request).message.tool_calls):
        raise NothingFits("I could not work out the details. Please say it another way.")
    return {name: str(calls[0].arguments.get(name) or "").strip() for name in form.spec.parameters["properties"]}


LIST_ITEMS = Form(
    text_spec("add_to_list", "Add items to a list.", items="", list=""),
    "Copy the items from the message, with commas between them, and name the list.",
    {
        "we've run out of foil and washing up liquid": {"items": "foil, washing up liquid", "list": "shopping"},
        "must ring the vet and pay Joe by Friday, note those": {
            "items": "ring the vet, pay Joe by Friday",
            "list": "to-do",
        },
        "stick Alien on my films list": {"items": "Alien", "list": "films"},
    },
)
REMINDER_TASK = Form(
    text_spec("remind", "Set a reminder.", task=""),
    "Copy from the message what the reminder is about.",
    {
        "buzz me so I don't miss the bus": {"task": "don't miss the bus"},
        "the permit runs out soon, can I get a nudge to renew it": {"task": "renew the permit"},
    },
    60,
)
REMINDER = Form(
    text_spec("remind", "Set a reminder.", when="", task=""),
    "Say when the reminder is due and what it is about. Use the date in the record for an occasion.",
    {
        "Record: The MOT is on 12 June\nping me two days before the MOT to wash the car": {
            "when": "two days before 12 June",
            "task": "wash the car",
        }
    },
    80,
)
EVENT_TITLE = Form(
    text_spec("add_event", "Add an event to the calendar.", title=""),
    "Copy the event's title from the message.",
    {
        "pencil in drinks with Tom": {"title": "Drinks with Tom"},
        "I've got the optician, diary please": {"title": "Optician"},
    },
    60,
)
FACT = Form(
    text_spec("remember", "Save a fact.", fact=""),
    "Copy the fact that is to be kept, in the same words. Leave out the request to keep it.",
    {
        "jot this down, my gym locker is number 41": {"fact": "My gym locker is number 41"},
        "Proposed: Try the blue tiles for the hall.\nyes let's do that, keep a note": {
            "fact": "Blue tiles for the hall"
        },
    },
)
CORRECTION = Form(
    text_spec("correct", "Mend a saved fact.", fact=""),
    "Write the saved fact again, changing only what the message corrects.",
    {
        "Saved: Tom is my cousin. He works at Lidl.\nno he's at Aldi these days": {
            "fact": "Tom is my cousin. He works at Aldi."
        },
        "Saved: My choir meets on Monday at 7\nit's Thursday not Monday": {"fact": "My choir meets on Thursday at 7"},
    },
    200,
)
SWAP = Form(
    text_spec("swap", "Swap words in a saved fact.", wrong="", right=""),
    "Copy the wrong words from the saved fact, and the right ones from the message.",
    {"Saved: Tom is my cousin. He works at Lidl.\nno he's at Aldi these days": {"wrong": "Lidl", "right": "Aldi"}},
    60,
)
SUBJECT = Form(
    text_spec("look_up", "Look something up.", subject=""),
    "Name the person, thing or activity that is asked about, in one or two words.",
    {
        "how often did I get to yoga?": {"subject": "yoga"},
        "give me the lowdown on Tom": {"subject": "Tom"},
        "what have you got stored about me": {"subject": "me"},
    },
    40,
)
