// Taking a change back. A large one asks first.

import { get, post } from "./api.js";
import { h } from "./dom.js";
import { count, shortDay } from "./words.js";

/** Gives the server's answer, or nothing if the owner thought better of it. */
export async function undo(commit) {
  const reach = await get("changes/weigh", { commit });
  if (reach.asks && !(await confirmed(reach))) return null;
  return post("changes/undo", { commit, verdicts: reach.verdicts > 0 });
}

function confirmed({ files, goes, returns, days, verdicts }) {
  const span = [...new Set([days[0], days.at(-1)])].filter(Boolean).map(shortDay).join(" to ");
  const reach = [
    goes > 0 && `It takes away ${count(goes, "line")}.`,
    returns > 0 && `It brings back ${count(returns, "line")}.`,
    days.length > 0 ? `That reaches into ${count(days.length, "day")} of logs, ${span}.` : `That changes ${count(files, "file")}.`,
    verdicts > 0 && `${count(verdicts, "verdict")} that you gave on it since will be undone too.`,
  ];
  const dialog = h("dialog", { "aria-label": "Undo all this?" },
    h("p.title", "Undo all this?"),
    h("ul", reach.filter(Boolean).map((line) => h("li", line))),
    h("p.dim", "The undo is listed in Changes, where it can be taken back in turn."),
    h("div.actions",
      h("button", { autofocus: true, onclick: () => dialog.close() }, "Leave it"),
      h("button.danger", { onclick: () => dialog.close("yes") }, "Undo it all")));
  document.body.appendChild(dialog).showModal();
  return new Promise((answer) => dialog.addEventListener("close", () => {
    dialog.remove();
    answer(dialog.returnValue === "yes");
  }));
}
