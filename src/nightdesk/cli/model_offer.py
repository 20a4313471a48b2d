"""Asks at the terminal before the first model is downloaded."""

from nightdesk.cli.call import Call
from nightdesk.notices import warn

_MEANWHILE = "Remembering, lists, reminders and search work without it."


def offer_model(call: Call) -> None:
    """A script is not asked: there the first turn that needs the model fetches it."""
    if not call.interactive or call.args.json:
        return
    from nightdesk.models import first_download

    answered = first_download.answer()
    if answered == first_download.DECLINED or not (what := first_download.needed(call.desk.gate)):
        return
    if first_download.is_running():
        return
    if not answered:
        warn(f"To talk, Nightdesk needs a language model: {what}. {first_download.expected_speed()}")
        if not call.confirm("Download it now?"):
            first_download.record(first_download.DECLINED)
            warn(f"`nightdesk models --fetch` gets it when you are ready. {_MEANWHILE}")
            return
    first_download.start(call.mind)
    warn(f"The model is downloading in the background. {_MEANWHILE}")
