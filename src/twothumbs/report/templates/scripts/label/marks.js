// The aspects of the review that is shown. They are saved with its class.
import { element } from "../elements.js";
import { byId } from "./server.js";

const NEXT_MARK = { none: "neg", "?": "neg", neg: "pos", pos: "neu", neu: "none" };
const MARK_WORDS = { neg: "negative", pos: "positive", neu: "neutral" };
let aspects = [];
let marks = new Map();

function showMarks() {
  for (const [at, button] of [...byId("marks").children].entries()) {
    const words = MARK_WORDS[marks.get(aspects[at].name)];
    button.setAttribute("aria-pressed", Boolean(words));
    button.lastChild.textContent = words ? `: ${words}` : "";
  }
}

export function markAs(review) {
  marks = new Map(Object.entries(review?.aspects ?? {}));
  showMarks();
}

/** Only those that the person has been shown. One that is not marked is not mentioned. */
export function marked() {
  const said = ({ name }) => [name, marks.get(name) in MARK_WORDS ? marks.get(name) : "none"];
  return Object.fromEntries(aspects.map(said));
}

export function markButton(key) {
  return byId("marks").children[aspects.findIndex((each) => each.key === key)];
}

addEventListener("state", ({ detail }) => {
  if (JSON.stringify(detail.aspects) === JSON.stringify(aspects)) return;
  aspects = detail.aspects;
  const buttons = aspects.map(({ key, name, description }) => {
    const hint = key && element("kbd", {}, key.toUpperCase());
    const parts = [hint, " ", element("bdi", {}, name), element("span", {})];
    const button = element("button", { type: "button", title: description }, ...parts);
    button.addEventListener("click", () => {
      marks.set(name, NEXT_MARK[marks.get(name) ?? "none"]);
      showMarks();
    });
    return button;
  });
  byId("marks").replaceChildren(...buttons);
  byId("marks").hidden = !buttons.length;
  showMarks();
});
