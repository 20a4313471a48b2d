// What the day, the week and the lists share.

import { ask } from "./asking.js";
import { button, refresh, tabs } from "./parts.js";

const PARTS = { today: "Day", week: "Week", lists: "Lists" };

export const agendaTabs = (current) =>
  tabs("Parts of Today", Object.entries(PARTS).map(([view, label]) => [label, `#${view}`, view === current]));

/** A button that opens a dialog, and draws the view again if that changed something. */
export const askButton = (label, dialog, kind) => button(label, async () => (await ask(dialog)) && refresh(), kind);

export const changeTime = (name, about) => askButton("Change time", {
  title: "Change the time", about, route: "today/move", values: { name }, preview: true, verb: "Change",
  fields: [["when", "New time", "8:15, Friday at 7pm, every weekday at 9"]],
}, "quiet");
