// Every list, as a card. A change draws only its own card again, so that what is typed in another stays.

import { agendaTabs, askButton } from "../agenda.js";
import { get, post } from "../api.js";
import { ask } from "../asking.js";
import { h, put } from "../dom.js";
import { button, form, heading, tag, to, toast } from "../parts.js";
import { clock, count, day, sentence } from "../words.js";

export async function render() {
  const { lists } = await get("lists");
  return [
    heading("Lists", count(lists.length, "list"), askButton("New list", {
      title: "Begin a list", route: "lists/add", verb: "Add",
      fields: [["name", "Name", "Packing"], ["items", "First items", "passport, charger"]],
    }, "primary")),
    agendaTabs("lists"),
    h("div.lists", lists.map(card)),
  ];
}

function card(list) {
  const { path, name } = list;
  const [open, ticked, summary, tally] = [h("ul.items"), h("ul.items"), h("summary"), h("span")];
  const folded = h("details", summary, ticked);
  const field = h("input", { name: "items", "aria-label": `Add to ${name}`, placeholder: "Add an item", required: true, autocomplete: "off" });
  const staying = new Set(); // what was just ticked stays in its place, so that a slip is easy to take back
  let queue = Promise.resolve();

  function draw(items) {
    const controls = () => [...node.querySelectorAll("input, button")];
    const focused = controls().indexOf(document.activeElement);
    const inARow = document.activeElement.closest(".items");
    const away = (item) => item.done && !staying.has(item.text);
    put(open, items.filter((item) => !away(item)).map(row));
    put(ticked, items.filter(away).map(row));
    put(summary, `${ticked.children.length} ticked off`);
    put(tally, count(items.filter((item) => !item.done).length, "open item"));
    folded.hidden = !ticked.children.length;
    if (inARow && focused >= 0) (controls()[focused] ?? field).focus({ preventScroll: true });
  }

  /** One at a time, so that quick ticks are drawn in their order. */
  function inTurn(action) {
    const done = (queue = queue.catch(() => {}).then(action));
    return done.finally(async () => {
      if (queue !== done) return;
      const { lists } = await get("lists");
      if (queue === done) draw(lists.find((each) => each.path === path)?.items ?? []);
    });
  }

  function row(item) {
    const values = { path, file: item.file, text: item.text, line: item.line, done: item.done };
    const onchange = ({ target: { checked } }) => {
      staying.add(item.text);
      inTurn(() => post("lists/item", { ...values, action: checked ? "tick" : "untick" })).catch((error) => toast(error.message, { tone: "bad" }));
    };
    const remove = () => inTurn(async () =>
      toast(`Removed: ${item.text}`, { undo: (await post("lists/item", { ...values, action: "remove" })).commit }));
    const date = async () => (await ask({
      title: "When is it due?", about: item.text, route: "lists/due", values, preview: true, verb: "Set",
      shortcuts: { Today: { when: "today" }, Tomorrow: { when: "tomorrow" }, ...(item.due && { "No date": { when: "" } }) },
      fields: [["when", "Day", "Friday, 6 March"]],
    })) && inTurn(() => {});
    return h("li",
      h("label.check", h("input", { type: "checkbox", checked: item.done, onchange }),
        h("span", h("span.words", { dir: "auto" }, item.text), item.due && !item.done && [" ", dueTag(item.due)], item.private && [" ", tag("private", "accent")])),
      h("p.meta", button("Date", date, "quiet", { "aria-description": item.text }), button("Remove", remove, "quiet", { "aria-description": item.text })));
  }

  const add = ({ items }) => inTurn(async () => {
    const { said, commit } = await post("lists/add", { path, items });
    if (field.value.startsWith(items)) field.value = field.value.slice(items.length);
    toast(said, { undo: commit });
  });
  const node = h("section.card", { "aria-label": sentence(name) },
    h("header.row.wrapping", h("h2", { dir: "auto" }, sentence(name)),
      h("p.meta", list.shared_with.length > 0 && tag(`shared with ${count(list.shared_with.length, "group")}`, "cloud"), tally,
        list.exists && h("a", { href: to("edit", { path }) }, "Edit"))),
    open, form("inline", add, field, h("button", "Add")), folded);
  draw(list.items);
  return node;
}

function dueTag(due) {
  const today = clock.now.slice(0, 10);
  const when = day(due).replace(/^(?:Yesterday|Today|Tomorrow)$/, (word) => word.toLowerCase());
  return due < today ? tag(`was due ${when}`, "bad") : tag(`due ${when}`, due === today ? "accent" : "plain");
}
