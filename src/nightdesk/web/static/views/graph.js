// The graph of who and what the notes name. A click on a name puts it in the middle.

import { get } from "../api.js";
import { legend } from "../chart.js";
import { fitted, h, svg } from "../dom.js";
import { arrange } from "../layout.js";
import { empty, form, heading, paged, place, quoted, section, to, warning } from "../parts.js";
import { clipped, count, sentence } from "../words.js";

const PIXELS_A_NAME = 24;
const KINDS = ["person", "place", "organisation", "project", "technology", "thing", "pet"];
const tone = (kind) => `tone-${KINDS.includes(kind) ? KINDS.indexOf(kind) : "none"}`;

export async function render({ name }) {
  const room = Math.round(Math.min(innerWidth, 1000) / PIXELS_A_NAME);
  let problem;
  const graph = await get("graph", { name, room }).catch((error) => {
    problem = warning(error.message);
    return get("graph", { room });
  });
  const centre = graph.nodes.find((node) => node.key === graph.centre);
  const kinds = [...new Set(graph.nodes.map((node) => node.kind))].sort();
  const find = form("inline", (values) => (location.hash = to("graph", { name: values.name.trim() })),
    h("input", { name: "name", "aria-label": "Find a name", placeholder: "Find a name" }));
  return [
    centre
      ? heading(centre.name, centre.mentions > 0 && `Named in ${count(centre.mentions, "entry", "entries")}`,
        h("a.button", { href: to("memory", { q: centre.name }) }, "Search for it"), h("a.button", { href: "#graph" }, "Whole graph"))
      : heading("Graph", "Who and what your notes name most. Click a name to go on from there.", find),
    problem,
    graph.nodes.length
      ? h("div.card", fitted((width) => drawing(graph, width)), legend(kinds.map((kind) => [tone(kind), kind === "unknown" ? "Other" : sentence(kind)])))
      : empty("No names yet", "People, places and projects appear here as you speak of them."),
    centre && h("div.columns",
      centre.mentions > 0 && section("Where it is named", await paged("graph/entries", { name }, quoted)),
      graph.links.length > 0 && section("Connections", h("ul.rows", graph.links.map(connection)),
        graph.left_out > 0 && h("p.dim", "Weaker ones are left out."))),
  ];
}

function drawing(graph, width) {
  const height = Math.min(600, 160 + graph.nodes.length * 22);
  const most = Math.max(1, ...graph.nodes.map((node) => node.mentions));
  const nodes = new Map(graph.nodes.map((node) => {
    const label = clipped(node.name, 20);
    return [node.key, { ...node, label, width: Math.max(44, label.length * 7.4 + 10), pinned: node.key === graph.centre }];
  }));
  const edges = graph.edges.map((ends) => ends.map((key) => nodes.get(key)));
  arrange([...nodes.values()], edges, width, height);
  const lines = edges.map(([one, other]) => svg("path", { d: bow(one, other) }));
  const light = (node) => () => lines.forEach((line, n) => line.classList.toggle("lit", edges[n].includes(node)));
  const dot = (node) => {
    const radius = 6 + 11 * Math.sqrt(node.mentions / most);
    const events = { onpointerenter: light(node), onpointerleave: light(), onfocus: light(node), onblur: light() };
    return svg("a", { href: to("graph", { name: node.name }), class: tone(node.kind), "aria-label": node.name, ...events },
      svg("rect", { x: node.x - 22, y: node.y - radius, width: 44, height: Math.max(44, 2 * radius + 20) }),
      svg("circle", { cx: node.x, cy: node.y, r: radius }),
      svg("text", { x: node.x, y: node.y + radius + 15 }, node.label));
  };
  return svg("svg", { class: "graph", width, height, role: "group", "aria-label": "Names and their links" }, lines, [...nodes.values()].map(dot));
}

/** A straight line that ran through a third name would seem to link that one too. */
function bow(one, other) {
  const [x, y] = [(one.x + other.x) / 2 + (other.y - one.y) * 0.16, (one.y + other.y) / 2 - (other.x - one.x) * 0.16];
  return `M${one.x} ${one.y}Q${x} ${y} ${other.x} ${other.y}`;
}

function connection(link) {
  const end = (name) => h("a", { href: to("graph", { name }) }, name);
  const relation = link.type === "related_to" ? link.phrase || "named with" : link.type.replaceAll("_", " ");
  return h("li", h("p", end(link.source), h("span.dim", ` · ${relation} · `), end(link.target)),
    h("p.meta", link.count > 1 && h("span", `${link.count} times`), place(link.place)));
}
