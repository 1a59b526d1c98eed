// The list in which any answer can be found, and opened to change it.
import { element } from "../elements.js";
import { visit } from "./asking.js";
import { attempt, byId, call } from "./server.js";

const answers = byId("answers");
const finder = answers.querySelector("form");
const showMore = answers.querySelector("ol + p button");
const AT_A_TIME = 30;
let wanted = AT_A_TIME;
let latestSearch = 0;

function entry({ id, text, answer }) {
  const said = element("bdi", {}, answer ?? "Skipped");
  const button = element(
    "button",
    { type: "button" },
    said,
    element("span", { dir: "auto" }, text),
  );
  button.addEventListener("click", async () => {
    await visit(id);
    byId("review").focus();
  });
  return element("li", {}, button);
}

async function listAnswers(count = AT_A_TIME) {
  if (!answers.open) return;
  const search = ++latestSearch;
  wanted = count;
  const query = new URLSearchParams([...new FormData(finder), ["count", count]]);
  await attempt(async () => {
    const found = await call(`answers?${query}`);
    if (search !== latestSearch) return;
    answers.querySelector("ol").replaceChildren(...found.reviews.map(entry));
    const note = found.reviews.length ? "The latest come first. Choose one to change it." : "None.";
    answers.querySelector("[role=status]").textContent = note;
    showMore.hidden = !found.more;
  });
}

function offerAnswers(offered) {
  const select = finder.elements.answer;
  const named = offered.map(({ name, title }) => [`is:${name}`, title]);
  const options = [["", "Any"], ["skipped", "Skipped"], ...named];
  if (select.dataset.options === JSON.stringify(options)) return;
  select.dataset.options = JSON.stringify(options);
  select.replaceChildren(...options.map(([value, words]) => element("option", { value }, words)));
}

answers.addEventListener("toggle", () => listAnswers());
finder.addEventListener("input", () => listAnswers());
finder.addEventListener("submit", (event) => {
  event.preventDefault();
  answers.querySelector("li button")?.focus();
});
showMore.addEventListener("click", () => listAnswers(wanted * 4));
byId("find").addEventListener("click", () => {
  answers.open = true;
  finder.elements.text.focus();
});
addEventListener("answered", () => listAnswers(wanted));
addEventListener("state", ({ detail }) => offerAnswers(detail.choices));
