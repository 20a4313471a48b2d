// Every few seconds: the mind's time, the count of unread messages, and reminders that have come due.

import { get, post } from "./api.js";
import { ask } from "./asking.js";
import { h, prose, put } from "./dom.js";
import { button, refresh, withCode } from "./parts.js";
import { clipped, clock, moment } from "./words.js";

const EVERY_MS = 3000;
const shown = new Map();
let waiting;

export const markRead = (message) => async () => {
  await post("today/read", { key: message.key });
  await beat();
};

export const snooze = (message) => async () => {
  const snoozed = await ask({
    title: "Snooze", about: clipped(message.text, 200), route: "today/snooze", values: { key: message.key }, preview: true, verb: "Snooze",
    shortcuts: { "10 minutes": { when: "10 minutes" }, "1 hour": { when: "1 hour" }, "Tomorrow at 9": { when: "tomorrow at 9am" } },
    fields: [["when", "Or another time", "20 minutes, 3pm, Friday at 9"]],
  });
  if (snoozed) await (message.read ? refresh() : beat());
};

export const dueActions = (message) => [button("Snooze", snooze(message)), button("Done", markRead(message), "primary")];

function popUp(message) {
  return h("div.toast.reminder",
    h("div", h("p.meta", `Reminder · ${moment(message.due)}${message.late ? " · late" : ""}`), prose(message.prose)),
    h("div.actions", dueActions(message)));
}

function showReminders(reminders) {
  const wanted = new Map(reminders.map((message) => [message.key, message]));
  for (const [key, node] of shown) {
    if (!wanted.has(key) && shown.delete(key)) node.remove();
  }
  for (const [key, message] of wanted) {
    if (!shown.has(key)) shown.set(key, document.querySelector("#reminders").appendChild(popUp(message)));
  }
}

async function beat() {
  const trouble = document.querySelector("#trouble");
  try {
    const pulse = await get("today/pulse");
    clock.now = pulse.now;
    put(document.querySelector("#today-badge"), pulse.unread > 0 && [pulse.unread, h("span.unseen", " unread")]);
    showReminders(pulse.reminders);
    const before = waiting;
    waiting = [pulse.unread, ...shown.keys()].join(); // one may come as another goes
    if (waiting !== (before ?? waiting) && location.hash === "#today") refresh();
    document.title = document.title.replace(/^(● )?/, pulse.reminders.length ? "● " : "");
    trouble.hidden = true;
  } catch (error) {
    if (trouble.dataset.said !== error.message) put(trouble, h("span", withCode((trouble.dataset.said = error.message))));
    trouble.hidden = false;
  }
}

export async function keepPulse() {
  await beat();
  setTimeout(keepPulse, EVERY_MS);
}
