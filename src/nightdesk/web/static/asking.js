// A dialog for a few plain words, most often a time. It shows how they are read, and stays open if they cannot be.

import { post } from "./api.js";
import { h, put } from "./dom.js";
import { toast, withCode } from "./parts.js";

const PAUSE_MS = 250;

/**
 * Posts `values` and the typed `fields` ([name, label, example]) to `route`, and tells what was done.
 * Each of the `shortcuts` ({label: values}) is a button that posts at once. With `preview`, typing is read back.
 * Gives the server's answer, or nothing if the owner leaves.
 */
export function ask({ title, about, route, values = {}, fields = [], shortcuts = {}, verb, preview }) {
  let answer, timer, busy;
  let latest = 0;
  const echo = h("div.echo", { role: "status" });
  const typed = () => Object.fromEntries(new FormData(form));
  const choice = (label, given, chosen) => h("button", { type: "button", onclick: () => send(given, chosen) }, label);
  const options = ({ question, options }, given, chosen) =>
    [h("p", question), h("div.choices", options.map((label, n) => choice(label, given, [...chosen, n])))];

  async function send(given, chosen = []) {
    if (busy) return;
    clearTimeout(timer);
    latest++;
    form.ariaBusy = busy = true;
    try {
      const reply = await post(route, { ...values, ...given, chosen: chosen.join(" ") });
      if (reply.options) return put(echo, options(reply, given, chosen)).querySelector("button").focus();
      answer = reply;
      dialog.close();
      toast(reply.said, { undo: reply.commit });
    } catch (error) {
      if (dialog.open) put(echo, h("p.warning", withCode(error.message)));
      else toast(error.message, { tone: "bad" });
    } finally {
      form.ariaBusy = busy = null;
    }
  }

  async function readBack() {
    const [mine, given] = [++latest, typed()];
    if (!preview || !form.checkValidity()) return put(echo);
    const reply = await post(route, { ...values, ...given, preview: true }).catch((error) => ({ doubt: error.message }));
    if (mine === latest) put(echo, reply.options ? options(reply, given, []) : h(reply.said ? "p.understood" : "p.dim", reply.said ?? reply.doubt));
  }

  const oninput = () => {
    clearTimeout(timer);
    latest++;
    timer = setTimeout(readBack, PAUSE_MS);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    send(typed());
  };
  const quick = Object.entries(shortcuts).map(([label, given]) => choice(label, given));
  const form = h("form", { onsubmit, oninput },
    h("div", h("p.title", title), about && h("p.dim", { dir: "auto" }, about)),
    quick.length > 0 && h("div.choices", quick),
    fields.map(([name, label, placeholder], n) =>
      h("label", label, h("input", { name, placeholder, required: true, autocomplete: "off", autofocus: !n && !(quick.length && matchMedia("(pointer: coarse)").matches) }))),
    echo,
    h("div.actions",
      h("button", { type: "button", autofocus: !fields.length, onclick: () => dialog.close() }, "Leave it"),
      verb && h("button.primary", verb)));
  const dialog = h("dialog.asking", { "aria-label": title }, form);
  document.body.appendChild(dialog).showModal();
  return new Promise((settled) => dialog.addEventListener("close", () => {
    clearTimeout(timer);
    dialog.remove();
    settled(answer);
  }));
}
