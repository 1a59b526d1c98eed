// Every address is relative, and so carries the secret that the page's own address holds.

const STOPPED =
  "twothumbs has stopped. Run the command again, and open the address that it prints.";

/** Tells this tab from others, so that each is asked about another review. */
export const TAB = sessionStorage.getItem("tab") ?? crypto.randomUUID();
sessionStorage.setItem("tab", TAB);

export const byId = (id) => document.getElementById(id);

/** What the server said was wrong, as against a fault in these scripts. */
export class Refusal extends Error {}

export function showProblem(message) {
  byId("problem").textContent = message;
  byId("problem").hidden = !message;
}

export async function request(address, sent) {
  const headers = { "Content-Type": "application/json" };
  const options = sent ? { method: "POST", headers, body: JSON.stringify(sent) } : {};
  const response = await fetch(address, options).catch(() => null);
  if (!response || response.status === 403) throw new Refusal(STOPPED);
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

export async function call(address, sent) {
  return (await request(address, sent)).json();
}

/** Do some work, and show any refusal after these words. Gives whether it was done. */
export async function attempt(work, lead = "") {
  try {
    await work();
    showProblem("");
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    showProblem(lead + error.message);
    return false;
  }
}

/** Parts of the page tell each other what has changed. */
export function announce(name, detail) {
  dispatchEvent(new CustomEvent(name, { detail }));
}
