// The frame: navigation, the theme, and showing the view that the address names.

import { signIn } from "./api.js";
import { h, put } from "./dom.js";
import { icon } from "./icons.js";
import { empty } from "./parts.js";
import { keepPulse } from "./pulse.js";

const NAVIGATION = {
  chat: "Chat", today: "Today", memory: "Memory", changes: "Changes",
  dreams: "Dreams", graph: "Graph", plots: "Plots", outbound: "Outbound", upkeep: "Upkeep",
};
const WITHIN = { conversations: "chat", week: "today", lists: "today", note: "memory", edit: "memory", trace: "memory", forget: "memory" };
const THEMES = ["system", "light", "dark"];
const main = document.querySelector("main");
const more = document.querySelector("#more"); // on a phone, it unfolds the rest of the navigation
let showing = 0;

async function show({ inPlace = false } = {}) {
  const mine = ++showing;
  await signIn();
  const [wanted, values] = location.hash.slice(1).split("?");
  const name = Object.hasOwn({ ...NAVIGATION, ...WITHIN }, wanted) ? wanted : "chat";
  for (const link of document.querySelectorAll("#side nav a")) {
    link.ariaCurrent = link.hash === `#${WITHIN[name] ?? name}` ? "page" : null;
  }
  main.ariaBusy = "true";
  let view, content;
  try {
    view = await import(`./views/${name}.js`);
    content = await view.render(Object.fromEntries(new URLSearchParams(values)));
  } catch (error) {
    [view, content] = [{}, empty("This cannot be shown", error.message)];
  }
  if (mine !== showing) return;
  const scrolled = inPlace ? scrollY : 0;
  const pressed = document.activeElement;
  const position = [...main.querySelectorAll("button")].indexOf(pressed);
  put(main, content);
  main.dataset.view = name;
  main.ariaBusy = null;
  document.title = `${NAVIGATION[WITHIN[name] ?? name]} · Nightdesk`;
  // Going down a list by keyboard, the same button of the next item takes the focus.
  const next = inPlace && main.querySelectorAll("button")[position];
  (next && next.textContent === pressed.textContent ? next : main).focus({ preventScroll: true });
  scrollTo(0, scrolled);
  if (!inPlace) view.shown?.();
}

function setTheme(theme) {
  document.documentElement.dataset.theme = localStorage.theme = theme;
  put(document.querySelector("#theme"), icon("theme"), h("span", `Theme: ${theme}`));
}

function shortcut(event) {
  const typing = event.target.matches("input, textarea, select");
  if (event.key === "Escape") more.ariaExpanded = false;
  if (typing && event.key === "Escape") main.focus({ preventScroll: true });
  if (typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
  const view = event.key === "/" ? "memory?q=" : Object.keys(NAVIGATION)[event.key - 1];
  if (!view) return;
  event.preventDefault();
  location.hash = view;
  if (event.key === "/") document.querySelector("input[type=search]")?.focus();
}

put(document.querySelector("#side nav"), Object.entries(NAVIGATION).map(([name, label]) =>
  h("a", { href: `#${name}` }, icon(name), h("span.label", label), h("span.badge", { id: `${name}-badge` }))));
setTheme(localStorage.theme ?? "system");
document.querySelector("#theme").onclick = () => setTheme(THEMES[(THEMES.indexOf(localStorage.theme) + 1) % THEMES.length]);
put(more, icon("more"), h("span.label", "More")).onclick = () => {
  more.ariaExpanded = more.ariaExpanded !== "true";
  document.querySelector("#side nav a:nth-child(5)").focus();
};
addEventListener("click", (event) => {
  if (!event.composedPath().some((node) => node.matches?.("#more, #theme"))) more.ariaExpanded = false;
});
document.querySelector("#skip").onclick = () => main.focus();
addEventListener("keydown", shortcut);
addEventListener("hashchange", () => show());
addEventListener("refresh", () => show({ inPlace: true }));
await signIn();
await keepPulse();
show();
