// What the answers show so far, which the server works out while the person goes on.
import { element } from "../elements.js";
import { announce, attempt, byId, call, Refusal, request, showProblem, TAB } from "./server.js";

const MILLISECONDS_BETWEEN_LOOKS = 700;
let panel = "";

function showState(state) {
  if (state.panel && state.panel !== panel) {
    panel = state.panel;
    // The server's template has escaped all the user's text in it.
    byId("panel").innerHTML = panel;
  }
  byId("reading").hidden = !state.reading;
  if (state.reading) {
    byId("reading").querySelector("span").textContent = state.reading.words;
    byId("reading").querySelector("progress").value = state.reading.done;
  }
  const columns = byId("results").elements.by;
  for (const name of state.columns.slice(columns.length - 1)) {
    columns.append(element("option", { value: name }, name));
  }
}

async function keepLooking() {
  try {
    announce("state", await call(`state?tab=${TAB}`));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (byId("problem").hidden) showProblem(error.message);
  }
  setTimeout(keepLooking, MILLISECONDS_BETWEEN_LOOKS);
}

async function saveFile(button) {
  const words = button.textContent;
  button.textContent = "Making it…";
  await attempt(async () => {
    const file = await (await request(button.dataset.file)).blob();
    element("a", { href: URL.createObjectURL(file), download: button.dataset.file }).click();
  });
  button.textContent = words;
}

for (const button of document.querySelectorAll("button[data-file]")) {
  button.addEventListener("click", () => saveFile(button));
}
addEventListener("state", ({ detail }) => showState(detail));
setTimeout(keepLooking, MILLISECONDS_BETWEEN_LOOKS);
