// Every few seconds: the mind's time, the count of unread messages, and reminders that have come due.

import { get, post } from "./api.js";
import { h, prose, put } from "./dom.js";
import { button, refresh, toast, withCode } from "./parts.js";
import { clock, moment } from "./words.js";

const EVERY_MS = 3000;
const shown = new Map();
let unread;

/** Marks a message as `read`, or has it `snooze`. */
export const settle = (message, how) => async () => {
  const { said } = await post(`today/${how}`, { key: message.key });
  if (said) toast(said);
  await beat();
};

function popUp(message) {
  return h("div.toast.reminder",
    h("div", h("p.meta", `Reminder · ${moment(message.due)}${message.late ? " · late" : ""}`), prose(message.prose)),
    h("div.actions", message.can_snooze && button("Snooze", settle(message, "snooze")), button("Done", settle(message, "read"), "primary")));
}

function showReminders(reminders) {
  const wanted = new Map(reminders.map((message) => [`${message.key} ${message.can_snooze}`, message]));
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
    if (pulse.unread !== (unread ?? pulse.unread) && location.hash === "#today") refresh();
    unread = pulse.unread;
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
