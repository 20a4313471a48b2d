import { svg } from "./dom.js";

const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  chat: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-7l-5 4v-4a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
  today: "M3 18h18M7 18a5 5 0 0 1 10 0M12 6v3M4.5 10.5l2 2M19.5 10.5l-2 2",
  memory: "M12 7c-2-2-5-2-9-2v13c4 0 7 0 9 2c2-2 5-2 9-2V5c-4 0-7 0-9 2v13",
  changes: "M12 4v10M7 9h10M7 19h10",
  dreams: "M20 14.5A8 8 0 0 1 9.5 4A8.3 8.3 0 1 0 20 14.5z",
  graph: `${ring(6, 7, 2.5)}${ring(18, 8, 2.5)}${ring(11, 18, 2.5)}M8.5 7.2l7 .6M7 9.3l3 6.4M16.5 10l-4 6`,
  plots: "M4 4v16h16M8 15l4-5l3 3l5-7",
  outbound: "M10 5H5v14h14v-5M14 4h6v6M20 4l-9 9",
  upkeep: "M4 7h9M17 7h3M4 17h3M11 17h9" + ring(15, 7, 2) + ring(9, 17, 2),
  more: ring(5, 12, 1) + ring(12, 12, 1) + ring(19, 12, 1),
  attach: "M18 8v8a6 6 0 0 1-12 0V7a4 4 0 0 1 8 0v9a2 2 0 0 1-4 0V8",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  theme: `${ring(12, 12, 8)}M12 4v16M12 9l5-3M12 14l7.5-4.5M12 19l7.5-4.5`,
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
