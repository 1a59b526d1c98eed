// One review, with what each system said of it.
import { element, passage } from "./passage.js";
import { isWrong } from "./selecting.js";

const MOST_ANSWERS = 8;

export function misleadingWords(review, answer) {
  return [...new Set((answer?.misled ?? []).map((range) => review.text.slice(...range)))];
}

export function card(data, { review, subject }, pattern) {
  const places = [...review.answers.keys()].filter((place) => review.answers[place]);
  places.sort((a, b) => (b === subject) - (a === subject));
  const lines = places.map((place) =>
    answerLine(review, review.answers[place], data.titles[place]),
  );
  const explained = places.find((place) => review.answers[place].misled);
  const text = passage(review.text, review.answers[explained]?.misled ?? [], pattern);
  const others = lines.splice(MOST_ANSWERS);
  return element(
    "li",
    { class: "review", tabindex: -1 },
    element("div", {}, heading(review), text, text.querySelector(".rest") && expander(text)),
    element(
      "div",
      { class: "answers" },
      ...lines,
      others.length && element("details", {}, element("summary", {}, "More systems"), ...others),
    ),
  );
}

function isolated(tag, text) {
  return element(tag, { dir: "auto" }, text);
}

function heading(review) {
  return element(
    "p",
    { class: "about" },
    isolated("bdi", review.id),
    " · labelled ",
    isolated("b", review.label),
    review.suspect && ` · no. ${review.suspect} among suspect labels`,
  );
}

function expander(text) {
  const button = element("button", { type: "button", class: "screen-only" });
  const show = (whole) => {
    text.classList.toggle("whole", whole);
    button.setAttribute("aria-expanded", whole);
    button.textContent = whole ? "Show less" : "Read it all";
  };
  button.addEventListener("click", () => show(!text.classList.contains("whole")));
  show(false);
  return button;
}

function answerLine(review, answer, title) {
  const wrong = isWrong(review, answer);
  const words = misleadingWords(review, answer).flatMap((each) => [", ", isolated("bdi", each)]);
  const lead = answer.estimated ? "Misled by (estimate): " : "Misled by: ";
  return element(
    "p",
    { class: wrong ? "wrong" : "right" },
    element("span", { role: "img", "aria-label": wrong ? "Wrong:" : "Right:" }, wrong ? "✗" : "✓"),
    isolated("bdi", title),
    " said ",
    isolated("b", answer.stray ? `“${answer.stray}”` : answer.predicted),
    howSure(answer),
    words.length && element("small", {}, lead, ...words.slice(1)),
  );
}

function howSure({ chance, score }) {
  if (chance >= 0.995) return ", over 99% sure";
  if (chance !== undefined) return `, ${Math.round(100 * chance)}% sure`;
  return score === undefined ? "" : `, with a score of ${score.toFixed(2)}`;
}
