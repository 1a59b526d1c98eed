// Which reviews a view shows, and in what order. A view maps each field's name to its value.
import { matches, searchPattern } from "./searching.js";

export const EVERY = "*";

export function isWrong(review, answer) {
  return Boolean(answer && review.label) && answer.predicted !== review.label;
}

const SHOWN = {
  wrong: isWrong,
  right: (review, answer) => answer?.predicted === review.label,
  differing: (review) => differ(review.answers),
  all: () => true,
};

/** The reviews that pass, each with the place of the system that it is shown for. */
export function select(data, view, patternFields) {
  const tests = reviewTests(data, view, patternFields);
  const named = data.systems.indexOf(view.system);
  const pair = [view.differ, view.from].map((name) => data.systems.indexOf(name));
  // A suspect label need not have caused a mistake.
  const shown = SHOWN[view.show || (view.suspect && named < 0 ? "all" : data.shows)];
  const typed = view.q.trim();
  const priorityOf = view.aspect
    ? typicality(data, view.aspect)
    : PRIORITIES[view.sort ?? "corpus"];
  const found = [];
  for (const review of data.reviews) {
    const fitting = [...review.answers.keys()].filter((place) => {
      const answer = review.answers[place];
      const called = !view.called || answer?.predicted === view.called;
      return answer && (named < 0 || place === named) && called && shown(review, answer);
    });
    const enough = view.system === EVERY ? review.answers.length : 1;
    if (fitting.length < enough || !tests.every((test) => test(review))) continue;
    const wrong = fitting.filter((place) => isWrong(review, review.answers[place]));
    const subject = wrong.find((place) => pair.includes(place)) ?? wrong[0] ?? fitting[0];
    const priority = review.id === typed ? 1e9 : priorityOf(review, review.answers[subject]);
    found.push({ review, subject, priority });
  }
  return found.sort((a, b) => b.priority - a.priority);
}

function reviewTests(data, view, patternFields) {
  const pattern = searchPattern(view.q);
  return [
    view.label && ((review) => review.label === view.label),
    ...patternFields.map((name) => view[name] && patternTest(data, view, name)),
    view.suspect && ((review) => review.suspect),
    (view.differ || view.from) && disagreementTest(data, view),
    pattern && ((review) => matches(review, pattern)),
  ].filter(Boolean);
}

/** Periods are listed in the order of time, so a span of them is a span of patterns. */
function patternTest(data, view, name) {
  const ends = [view[name], (name === "period" && view.until) || view[name]];
  const [first, last] = ends.map((each) => data.patterns.indexOf(each)).sort((a, b) => a - b);
  return (review) => review.slices.some((slice) => first <= slice && slice <= last);
}

/** One system differs from some other wherever any two differ. */
function disagreementTest(data, view) {
  const pair = [view.differ, view.from].map((name) => data.systems.indexOf(name));
  return ({ answers }) => differ(pair.includes(-1) ? answers : pair.map((at) => answers[at]));
}

function differ(answers) {
  return new Set(answers.filter(Boolean).map((answer) => answer.predicted)).size > 1;
}

function typicality(data, aspect) {
  const ranks = new Map(
    data.topics[aspect].order.map((place, rank) => [data.reviews[place], rank]),
  );
  return (review) => -ranks.get(review);
}

function confidence(answer) {
  return answer.chance ?? Math.abs(answer.score ?? 0);
}

const PRIORITIES = {
  "": (_, answer) => confidence(answer),
  unsure: (_, answer) => -confidence(answer),
  suspect: (review) => 1 / (review.suspect ?? Infinity),
  corpus: () => 0,
};
