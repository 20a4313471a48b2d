"""The limits on a reminder that is set in a group."""

from nightdesk.agenda import reminders
from nightdesk.agenda.jobs import load_jobs
from nightdesk.tools.groups import NotInAGroup
from nightdesk.tools.tool import Context

_LONGEST = 500
_TIMES_LOOKED_AT = 20


def for_the_group(context: Context, planned: reminders.Planned) -> reminders.Planned:
    """The reminder as the group may have it. Raises NotInAGroup."""
    mind = context.desk.mind
    if planned.job.do != "remind":
        raise NotInAGroup("In a group I can set only a plain reminder, such as “remind us at 6 to take the bins out”.")
    if len(planned.job.text) > _LONGEST:
        raise NotInAGroup(f"Nothing was set: keep a reminder under {_LONGEST} characters.")
    check_pace(planned)
    waiting = sum(job.conversation == context.group for job in load_jobs(mind)[0])
    set_in_this_turn = context.doings.acted.count("remind")
    if waiting + set_in_this_turn >= (most := mind.settings.groups.reminders):
        raise NotInAGroup(f"Nothing was set: this group may have {most} reminders waiting. Cancel one first.")
    return reminders.for_group(mind, context.change, planned, context.group)


def check_pace(planned: reminders.Planned) -> None:
    """Or one reminder could flood the group."""
    days = [at.date() for at in planned.job.schedule.upcoming(planned.asked, planned.asked, _TIMES_LOOKED_AT)]
    if len(set(days)) < len(days):
        raise NotInAGroup("Nothing was set: in a group, a reminder may repeat at most once a day.")
