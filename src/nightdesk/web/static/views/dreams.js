// The dream journal, newest night first.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { button, empty, form, heading, paged, tag, to, toast } from "../parts.js";
import { longDay, shortDay } from "../words.js";

export async function render() {
  const none = empty("No dreams yet", "At night it looks for threads, clashes and promises going stale, and writes only if it finds one. `dream` can start a dream now.");
  return [
    heading("Dreams", "What it noticed across your days. An idea reaches memory only if you keep it."),
    await paged("dreams", {}, night, { list: h("div.nights"), none }),
  ];
}

function night({ path, day, sections, pictures, can_react: canReact }) {
  return h("article.night",
    h("h2", longDay(day)),
    pictures.length > 0 && h("figure", pictures.map((suffix) => portrait(day, suffix)), canReact && reaction()),
    h("div.dreamt", !sections.length && h("p.dim", "It found nothing worth telling you that night."), sections.map(({ title, statements }) => [title && h("h3", title), h("ul", statements.map((each) => statement(path, each)))])));
}

function statement(path, { ref, kind, text, sources, can_keep: canKeep }) {
  const keep = button("Keep this idea", async () => {
    await post("dreams/keep", { path, ref });
    toast("Kept in memory, as an idea.");
    keep.replaceWith(tag("kept", "local"));
  }, "quiet");
  return h("li", kind && kind !== "Fact" && [tag(kind.toLowerCase(), "cloud"), " "],
    text, sources.map(source), canKeep && [" ", keep]);
}

function source({ path, ref, day }) {
  const label = day ? shortDay(day) : path === "MEMORY.md" ? "memory" : path.split("/").at(-1);
  return [" ", h("a.place", { href: to("note", { path, ref }) }, label)];
}

function portrait(day, suffix) {
  const image = h("img", { alt: `Self-portrait of ${longDay(day)}` });
  get("dreams/picture", { day, suffix }).then(({ address }) => (image.src = address), () => image.remove());
  return image;
}

function reaction() {
  const input = h("input", { name: "text", required: true, autocomplete: "off", "aria-label": "Your reaction to the portrait", placeholder: "What do you make of it?" });
  const react = async ({ text }) => {
    await post("dreams/react", { text });
    input.value = "";
    toast("Noted for the next dream.");
  };
  return form("inline", react, input, h("button", "Tell it"));
}
