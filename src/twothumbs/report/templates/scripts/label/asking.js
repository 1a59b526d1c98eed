// The review that is shown, and the keys that answer it.
import { element } from "../elements.js";
import { markAs, markButton, marked } from "./marks.js";
import { announce, attempt, byId, call, TAB } from "./server.js";

const HOW_ASKED = {
  random: "Drawn at random",
  picked: "Picked, to teach the model",
  imported: "Its label came with its file",
};
const NOTHING_LEFT = "No review is waiting. Any that you skipped are under “Your answers”.";

let shown = null;
let choices = [];
let busy = false;
/** The ids that this tab has answered or skipped, in order. Going back walks along them. */
let trail = [];
/** Each change, with what stood before it. */
let changes = [];

function show(review) {
  shown = review;
  const said = review?.answer ? `. You said “${review.answer}”` : "";
  const state = review?.event === "skipped" ? ". You skipped it" : said;
  byId("about-review").textContent = review ? HOW_ASKED[review.asked] + state : "";
  byId("review").textContent = review?.text ?? NOTHING_LEFT;
  byId("review").dataset.id = review?.id ?? "";
  byId("review").scrollTop = 0;
  const facts = (review?.facts ?? []).flatMap(([name, value]) => [
    element("dt", { dir: "auto" }, name),
    element("dd", { dir: "auto" }, value),
  ]);
  document.querySelector("#more dl").replaceChildren(...facts);
  markAs(review);
  showButtons();
}

function showButtons() {
  for (const [at, button] of [...byId("choices").children].entries()) {
    button.setAttribute("aria-pressed", choices[at].name === shown?.answer);
    button.disabled = !shown;
  }
  const isNew = shown?.waiting;
  byId("back").disabled = !earlierId();
  byId("undo").disabled = !changes.length;
  byId("skip").disabled = !isNew;
  byId("forward").hidden = !shown || isNew;
}

function showChoices(offered) {
  if (JSON.stringify(offered) === JSON.stringify(choices)) return;
  choices = offered;
  const buttons = choices.map(({ key, name, title, description }) => {
    const hint = key && element("kbd", {}, key.toUpperCase());
    const words = element("bdi", {}, title);
    const button = element("button", { type: "button", title: description }, hint, " ", words);
    button.addEventListener("click", () => settle("answered", name));
    return button;
  });
  byId("choices").replaceChildren(...buttons);
  showButtons();
}

/** One thing at a time, so that no key answers a review that nobody has seen. */
async function alone(work, lead) {
  if (busy) return;
  busy = true;
  await attempt(work, lead).finally(() => {
    busy = false;
  });
}

function earlierId() {
  const at = trail.indexOf(shown?.id);
  return at < 0 ? trail.at(-1) : trail[at - 1];
}

const fetchReview = (id) => call(`review?${new URLSearchParams({ id })}`);

/** The page moves on only once the server has said that the answer is on disk. */
async function save(review, { event, answer, aspects }) {
  const { id, version } = review;
  const saved = await call("answer", { tab: TAB, id, version, event, answer, aspects });
  announce("answered");
  if (saved.outdated) {
    show(saved.review);
    byId("last").textContent = "Not saved: this review was changed in another tab. Look again.";
  }
  return saved.outdated ? null : saved;
}

function settle(event, answer = null) {
  if (!shown) return;
  alone(async () => {
    const before = shown;
    const saved = await save(before, { event, answer, aspects: marked() });
    if (!saved) return;
    changes.push({ before, after: saved.review });
    if (!trail.includes(before.id)) trail.push(before.id);
    const guess = saved.guess === answer ? "So did the model." : `The model said “${saved.guess}”.`;
    byId("last").textContent = answer
      ? `You said “${answer}”. ${saved.guess ? guess : ""}`
      : "Skipped.";
    show(saved.next);
  }, "Not saved. ");
}

function undo() {
  alone(async () => {
    const { before, after } = changes.at(-1);
    const saved = await save(after, before);
    changes.pop();
    if (!saved) return;
    const earlier = changes.findLast((change) => change.after.id === before.id);
    if (earlier) earlier.after = saved.review;
    if (before.event === "withdrawn") trail = trail.filter((id) => id !== before.id);
    byId("last").textContent = "Undone.";
    show(saved.review);
  }, "Not undone. ");
}

export function visit(id) {
  return alone(async () => {
    show(id ? await fetchReview(id) : await call("next", { tab: TAB }));
    byId("last").textContent = "";
  });
}

const MOVES = { s: "skip", u: "undo", ArrowLeft: "back", ArrowRight: "forward", "/": "find" };

addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, select, textarea");
  if (typing && event.key === "Escape") byId("review").focus();
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const chosen = byId("choices").children[choices.findIndex((each) => each.key === key)];
  const button = chosen ?? markButton(key) ?? byId(MOVES[key]);
  if (!button) return;
  event.preventDefault();
  // A key that is held down would answer review after review.
  if (!event.repeat && !button.hidden) button.click();
});

byId("skip").addEventListener("click", () => settle("skipped"));
byId("undo").addEventListener("click", undo);
byId("back").addEventListener("click", () => visit(earlierId()));
byId("forward").addEventListener("click", () => {
  const at = trail.indexOf(shown.id);
  visit(at < 0 ? null : trail[at + 1]);
});
addEventListener("state", ({ detail }) => showChoices(detail.choices));

alone(async () => {
  const opening = await call("opening", { tab: TAB });
  changes = opening.changes;
  trail = [...new Set(changes.map((change) => change.after.id))];
  announce("state", opening.state);
  show(opening.next);
  byId("review").focus({ preventScroll: true });
});
