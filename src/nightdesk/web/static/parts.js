// The pieces that views are made of.

import { get, post, query } from "./api.js";
import { withCode } from "./commands.js";
import { h, put } from "./dom.js";
import { icon } from "./icons.js";
import { undo as takeBackCommit } from "./undoing.js";
import { day, sentence } from "./words.js";

export const to = (view, values = {}) => `#${view}${query(values)}`;
export const refresh = () => dispatchEvent(new Event("refresh"));

// What the owner has opened or begun in this view, which a refresh must not take away.
const inView = new Map();
addEventListener("hashchange", () => inView.clear());

export const heading = (title, about, ...actions) =>
  h("header.heading", h("div", h("h1", title), about && h("p.dim", about)), actions.length > 0 && h("div.actions", actions));

export const section = (title, ...content) => h("section", { "aria-label": title }, h("h2", title), content);
export const empty = (title, advice) => h("div.empty", h("p.title", title), advice && h("p", withCode(advice)));
export const warning = (text) => h("p.warning", { role: "alert" }, withCode(text));
export const tag = (text, tone = "plain") => h(`span.tag.${tone}`, text.startsWith("private") && icon("lock"), text);
export const check = (label, attributes) => h("label.check", h("input", { type: "checkbox", ...attributes }), label);

export { withCode };

export function tabs(label, choices) {
  const link = ([name, href, current]) => h("a", { href, "aria-current": current && "page" }, name);
  return h("nav.tabs", { "aria-label": label }, choices.map(link));
}

export function toast(text, { tone = "plain", undo } = {}) {
  const takeBack = async () => {
    const done = await takeBackCommit(undo);
    if (!done) return;
    toast(["Undone.", ...done.effects].join("\n"));
    refresh();
  };
  const node = h(`div.toast.${tone}`, h("p", withCode(text)), undo && button("Undo", takeBack));
  put(document.querySelector("#toasts"), node);
  const fade = () => (node.matches(":hover, :focus-within") ? setTimeout(fade, 2000) : node.remove());
  setTimeout(fade, undo || tone === "bad" ? 10000 : 4000);
}

/** Runs one action at a time for a control, and says why if it fails. */
async function attempt(control, action) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    toast(error.message, { tone: "bad" });
  } finally {
    control.ariaBusy = null;
  }
}

export function button(label, action, kind = "plain", attributes = {}) {
  const onclick = (event) => attempt(event.currentTarget, action);
  return h(`button.${kind}`, { type: "button", onclick, ...attributes }, label);
}

export function form(kind, action, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(node, () => action(Object.fromEntries(new FormData(node))));
  };
  const node = h(`form.${kind}`, { onsubmit }, content);
  return node;
}

/** A button that puts a field for new wording in `holder`. What is typed there outlasts a refresh. */
export function reword(holder, key, wording, save, kind) {
  const name = `wording ${key}`;
  // The first `save` is kept, as it knows which wording the owner began from.
  const draft = inView.get(name) ?? { text: wording, save };
  const finish = async (text) => {
    if (text != null) await draft.save(text);
    inView.delete(name);
    refresh();
  };
  const open = () => {
    const input = h("textarea", { name: "text", "aria-label": "New wording", required: true, oninput: () => (draft.text = input.value) }, draft.text);
    inView.set(name, draft);
    put(holder, form("inline", ({ text }) => finish(text), input, h("button.primary", "Save"), button("Cancel", () => finish())));
    return input;
  };
  if (inView.has(name)) queueMicrotask(open); // once the caller has filled the holder
  return button("Reword", () => open().focus(), kind);
}

/** A <details> whose content is fetched when it is first opened. With a `key`, it stays open through a refresh. */
export function unfolding(summary, load, key) {
  const body = h("div");
  const ontoggle = async () => {
    if (key) inView[node.open ? "set" : "delete"](key, true);
    if (node.open && !body.hasChildNodes()) put(body, await load().catch((error) => warning(error.message)));
  };
  const node = h("details", { ontoggle, open: inView.has(key) }, h("summary", summary), body);
  return node;
}

/** A list that fetches its next page on request. */
export async function paged(name, values, draw, { list = h("ul.rows"), none, first } = {}) {
  let page = first ?? (await get(name, values));
  if (!page.items.length) return none;
  const add = () => {
    const rows = page.items.map(draw).flat().filter(Boolean);
    list.append(...rows);
    more.hidden = page.next == null;
    return rows[0];
  };
  const addNext = async () => {
    page = await get(name, { ...values, start: page.next });
    return add();
  };
  const key = name + query(values);
  const more = button("Show more", async () => {
    inView.set(key, (inView.get(key) ?? 0) + 1);
    const row = await addNext();
    row?.setAttribute("tabindex", "-1");
    row?.focus({ preventScroll: true });
  }, "more");
  add();
  for (let n = 0; n < inView.get(key) && page.next != null; n++) await addNext();
  return [list, more];
}

export function place(where, label = where) {
  const [, path, line] = where.match(/^(.*):(\d+)$/) ?? where.match(/^(.*?)(?: \((?:page|sheet) .*\))?$/);
  return h("a.place", { href: to("note", { path, line }) }, label);
}

/** The verdict. A guess says that it is one, and why; so does what is private without a mark of its own. */
export function privacy({ private: isPrivate, guessed, reasons = [] }) {
  const why = reasons.filter((reason) => reason !== "marked #private").join("; ");
  return isPrivate && [guessed ? tag("private (a guess)") : tag("private", "accent"), why && h("span.why", why)];
}

/** The switch. A guess can be confirmed as well as overruled. */
export function privacySwitch({ path, ref, private: isPrivate, guessed }, kind) {
  const turn = (wanted) => async () => {
    const { said, commit } = await post("memory/mark", { path, ref, private: wanted });
    toast(said, { undo: commit });
    refresh();
  };
  return [(!isPrivate || guessed) && button("Keep private", turn(true), kind), isPrivate && button("Not private", turn(false), kind)];
}

export function marks(entry) {
  const origin = { assistant: "its own words", outside: "from outside", dream: "a dream" }[entry.origin];
  return [privacy(entry), origin && tag(origin), entry.archived && tag(`archived: ${entry.archived}`)];
}

/** An entry in a list: its words lead to its trace, and its place to its file. A document has no trace. */
export function quoted(entry) {
  const facts = [entry.headings.join(" / "), entry.speaker && `${sentence(entry.speaker)} said`, entry.date && day(entry.date)];
  const href = to(entry.document ? "note" : "trace", { path: entry.path, ref: entry.ref });
  const source = entry.document ? h("a.place", { href }, entry.place) : place(`${entry.path}:${entry.line}`);
  return h("li.quoted",
    h("a.words", { href, dir: "auto" }, entry.text),
    h("p.meta", facts.filter(Boolean).map((fact) => h("span", fact)), source, marks(entry), entry.weak && tag("weak match"),
      !entry.document && privacySwitch(entry, "quiet")));
}

/** A request for approval, in chat or in Today. */
export function question(asked, answer) {
  const choices = asked.repeatable ? { once: "Allow once", always: "Always allow", no: "No" } : { once: "Yes", no: "No" };
  const items = asked.items.map((item) => check(item, { checked: true }));
  const unticked = () => items.flatMap((item, at) => (item.firstChild.checked ? [] : [at + 1])).join(" ");
  return h("div.question", { role: "group", "aria-label": `May I ${asked.kind}?`, tabindex: -1 },
    h("p.title", `May I ${asked.kind}?`),
    items.length > 0 && h("div.items", items),
    asked.detail && h("pre", asked.detail),
    h("div.actions", Object.entries(choices).map(([word, label]) => button(label, () => answer(word, unticked()), word === "once" ? "primary" : "plain"))));
}
