// Seven days of the calendar, with the reminders among the events.

import { agendaTabs, askButton, changeTime } from "../agenda.js";
import { get, post } from "../api.js";
import { h } from "../dom.js";
import { button, heading, refresh, tag, to, toast, warning } from "../parts.js";
import { clock, day, longDay, moment, shortDay, timeOf } from "../words.js";

export async function render({ from }) {
  const { days, earlier, later, complete, problems } = await get("week", { from });
  const step = (label, first) => h("a.button", { href: to("week", { from: first }) }, label);
  return [
    heading("Week", `${shortDay(days[0].day)} to ${shortDay(days.at(-1).day)}`, askButton("Add an event", {
      title: "Add an event", route: "week/add", verb: "Add",
      fields: [["what", "What", "Dentist"], ["when", "When", "Friday 2 to 3pm, every Monday at 6pm"]],
    }, "primary")),
    agendaTabs("week"),
    h("nav.actions", { "aria-label": "Weeks" },
      step("Earlier", earlier), step("Later", later), !isToday(days[0].day) && step("This week")),
    problems.map(warning),
    h("div.week", days.map((each) => dayOf(each, complete))),
  ];
}

const isToday = (date) => clock.now.startsWith(date);

function dayOf({ day: date, events }, complete) {
  const near = ["Today", "Tomorrow"].includes(day(date));
  return h(isToday(date) ? "section.day.current" : "section.day", { "aria-label": longDay(date) },
    h("h2", near ? day(date) : longDay(date).match(/\p{L}+/u)[0], h("small", shortDay(date))),
    events.length ? h("ul.rows", events.map((each) => event(each, date))) : h("p.dim", complete ? "Nothing planned" : "Nothing that could be read"));
}

function event(each, date) {
  const about = `${each.title}: ${each.when}`;
  const values = { key: each.key, day: date };
  const span = (each.all_day ? [each.start, each.last_day].map(day) : [each.start, each.end].map(moment)).join(" to ");
  const move = askButton("Move", {
    title: "Move the event", about, route: "week/move", values, preview: true, verb: "Move",
    fields: [["when", "New time", "Friday, 3pm, an hour later"]],
  }, "quiet");
  return h("li.event",
    h("p.hours", each.all_day ? "All day" : each.hours ?? (each.start.startsWith(date) ? `From ${timeOf(each.start)}` : "Continues")),
    h("div",
      h("p", { dir: "auto" }, each.title),
      h("p.meta", !each.hours && h("span", span), each.place && h("span", each.place), each.job && tag("reminder"), each.repeats && tag("repeats"),
        !each.job && !each.editable && tag("read-only"))),
    h("p.meta", each.job && changeTime(each.job, about), each.editable && [move, cancelling(each, about, values)]));
}

/** It asks first where there is a choice, or where no undo can bring the event back. */
function cancelling({ repeats, on_server: onServer }, about, values) {
  if (repeats || onServer) {
    return askButton("Cancel", {
      title: "Cancel the event?", route: "week/cancel", values,
      about: onServer ? `${about}. It is on your calendar server, so this cannot be undone here.` : about,
      shortcuts: repeats ? { "Only this one": {}, "The whole series": { series: true } } : { "Cancel the event": {} },
    }, "quiet");
  }
  return button("Cancel", async () => {
    const { said, commit } = await post("week/cancel", values);
    toast(said, { undo: commit });
    refresh();
  }, "quiet");
}
