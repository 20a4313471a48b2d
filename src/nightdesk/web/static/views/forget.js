// Forgetting: the list of all that would go, from which anything can be unticked. The words never enter the address.

import { post } from "../api.js";
import { h, put } from "../dom.js";
import { button, check, empty, form, heading, withCode } from "../parts.js";
import { count } from "../words.js";

export async function render({ ref, purge }) {
  const result = h("div.forgetting", { tabindex: -1, "aria-live": "polite" });
  const words = h("input", { name: "text", autocomplete: "off", "aria-label": "What to forget", placeholder: "A name, a number or a few words", oninput: () => put(result) });
  const history = check("From git history too. That cannot be undone", { checked: Boolean(purge), onchange: () => (ref || result.hasChildNodes()) && finder.requestSubmit() });
  const look = async () => {
    const wanted = { text: words.value, ref, purge: history.firstChild.checked };
    put(result, h("p.working", "Looking through every file…"));
    const { question, left, finished } = await post("forget/list", wanted).finally(() => put(result));
    if (wanted.text !== words.value) return;
    if (wanted.purge !== history.firstChild.checked) return look();
    const done = (said) => {
      words.value = "";
      put(result, h("div.card.outcome", withCode(said))).focus();
    };
    put(result, finished && h("div.card.outcome", withCode(`First finished a forget that was interrupted.\n${finished}`)),
      question ? listed(question, wanted, done) : nothing(wanted, left)).focus({ preventScroll: true });
  };
  const finder = form("search", look, !ref && [words, h("button.primary", "Show what would go")], history);
  if (ref || purge) look().catch((error) => put(result, h("p.warning", withCode(error.message))));
  return [
    heading("Forget", "It erases the entries that have the words, and all that was made from them. You see the list first."),
    finder,
    result,
  ];
}

export const shown = () => document.querySelector("main input[name=text]")?.focus();

function nothing({ text, purge }, left) {
  const advice = text ? `Try one distinctive word${purge ? "" : ", or search git history too"}.` : purge && "The history holds nothing that was forgotten.";
  return [empty("Nothing to forget", advice), left.length > 0 && [h("p", "These cannot be changed from here, so look at them yourself:"), h("pre", left.join("\n"))]];
}

function listed({ key, items, detail }, wanted, done) {
  const boxes = items.map((item) => {
    const [, place = "", words = item] = item.match(/^(.+?) {2}(.*)$/s) ?? [];
    return check(h("span", h("span.words", { dir: "auto" }, words.replace(/^#+ (.*)/, "The heading “$1”")), " ", h("span.place", place)), { checked: true });
  });
  const erase = async () => {
    const unticked = boxes.flatMap((box, at) => (box.firstChild.checked ? [] : [at + 1])).join(" ");
    done((await post("forget/erase", { ...wanted, key, unticked })).said);
  };
  return h("div.question", { role: "group", "aria-label": "What would go" },
    h("p.title", items.length ? `${count(items.length, "thing")} would go` : "This would go"),
    items.length > 0 && [h("p.dim", "Untick what should stay."), h("div.items", boxes)],
    detail && h("pre", withCode(detail)),
    h("div.actions", button(wanted.purge ? "Erase for good" : "Erase", erase, "danger"), button("Cancel", () => done("Nothing was erased."))));
}
