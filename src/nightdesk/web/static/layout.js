// Places a graph's nodes: links pull, all nodes push, and no two labels overlap. The same graph gives the same picture.

const ROUNDS = 300;
const NODE_HEIGHT = 54;

/** Gives each node an x and a y. A node's `width` is its label's; `pinned` keeps it in the middle. */
export function arrange(nodes, edges, width, height) {
  const spacing = Math.min(170, 0.74 * Math.sqrt((width * height) / nodes.length));
  asATree(nodes, edges).forEach(([node, depth], n) => {
    const angle = (2 * Math.PI * n) / nodes.length;
    node.x = width / 2 + Math.cos(angle) * depth * width * 0.15;
    node.y = height / 2 + Math.sin(angle) * depth * height * 0.15;
  });
  const pairs = nodes.flatMap((one, n) => nodes.slice(n + 1).map((other) => [one, other]));
  for (let round = 0; round < ROUNDS; round++) {
    const heat = Math.max(0, 1 - round / (ROUNDS * 0.85));
    for (const [one, other] of pairs) {
      part(one, other, (heat * 0.05 * spacing ** 3) / Math.max(distance(one, other), spacing / 3) ** 2);
      if (heat < 0.5) separate(one, other);
    }
    for (const [one, other] of edges) part(one, other, heat * 0.12 * (spacing - distance(one, other)));
    for (const node of nodes) {
      const pull = node.pinned ? 1 : heat * 0.03;
      node.x = within(node.x + (width / 2 - node.x) * (node.pinned ? 1 : (pull * height) / width), node.width / 2, width - node.width / 2);
      node.y = within(node.y + (height / 2 - node.y) * pull, 26, height - 40);
    }
  }
  // In a narrow box the links draw all into a ball, and the height would go unused.
  const reach = Math.max(...nodes.map((node) => Math.abs(node.y - height / 2)));
  const stretch = within((height / 2 - 40) / (reach || 1), 1, 1.6);
  for (const node of nodes) node.y = height / 2 + (node.y - height / 2) * stretch;
}

/** Each node with its distance from the first, one branch after another. Starting from there, few links cross. */
function asATree(nodes, edges) {
  const children = new Map([[nodes[0], []]]);
  for (const [parent, own] of children) {
    for (const other of edges.filter((ends) => ends.includes(parent)).flat()) {
      if (children.has(other)) continue;
      own.push(other);
      children.set(other, []);
    }
  }
  const branch = (node, depth) => [[node, depth], ...children.get(node).flatMap((child) => branch(child, depth + 1))];
  return [...branch(nodes[0], 0), ...nodes.filter((node) => !children.has(node)).map((node) => [node, 3])];
}

const within = (value, low, high) => Math.max(low, Math.min(high, value));
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y) || 1;

function part(one, other, by) {
  const share = by / distance(one, other);
  const [dx, dy] = [(one.x - other.x) * share, (one.y - other.y) * share];
  [one.x, one.y, other.x, other.y] = [one.x + dx, one.y + dy, other.x - dx, other.y - dy];
}

function separate(one, other) {
  const across = (one.width + other.width) / 2 - Math.abs(one.x - other.x);
  const down = NODE_HEIGHT - Math.abs(one.y - other.y);
  if (across <= 0 || down <= 0) return;
  const [axis, overlap] = across < down ? ["x", across] : ["y", down];
  const step = ((Math.sign(one[axis] - other[axis]) || 1) * overlap) / 2;
  one[axis] += step;
  other[axis] -= step;
}
