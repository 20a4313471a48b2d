// Talking to the server, with the token that came in the address.

async function request(name, options = {}) {
  const headers = { Authorization: `Bearer ${localStorage.token}`, ...options.headers };
  const response = await fetch(`/api/${name}`, { ...options, headers }).catch(() => {
    throw new Error("Nightdesk is not answering. Start it again with `nightdesk web`, and open the address that it prints.");
  });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  throw new Error(answer.error ?? `The request failed: ${response.statusText}.`);
}

export function query(values) {
  const given = Object.entries(values).filter(([, value]) => value || value === 0);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export const get = (name, values = {}) => request(name + query(values));

export const post = (name, values = {}, options = {}) =>
  request(name, { ...options, method: "POST", body: JSON.stringify(values), headers: { "Content-Type": "application/json" } });

/** Takes the token, or a ticket for it, out of the address bar. */
export async function signIn() {
  const [, kind, key] = location.hash.match(/^#(token|ticket)=([\w-]+)$/) ?? [];
  if (!kind) return;
  history.replaceState(null, "", "#chat");
  // A stale address must not displace a token that works.
  const headers = kind === "token" ? { Authorization: `Bearer ${key}` } : { Ticket: key };
  const { token } = await request("token", { method: "POST", headers }).catch(() => ({}));
  if (token) localStorage.token = token;
}
