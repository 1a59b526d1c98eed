// Which reviews a view shows, and in what order. A view maps each field's name to its value.

export const EVERY = "*";

export function isWrong(review, answer) {
  return answer !== null && answer.predicted !== review.label;
}

/** What was typed, as a pattern that ignores case and how much space lies between words. */
export function searchPattern(typed, flags = "") {
  const literal = typed.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return literal ? new RegExp(literal.replace(/\s+/g, "\\s+"), `iu${flags}`) : null;
}

/** The reviews that pass, each with the place of the system whose mistake it is shown for. */
export function select(data, view) {
  const tests = reviewTests(data, view);
  const named = data.systems.indexOf(view.system);
  const [typed, priorityOf] = [view.q.trim(), PRIORITIES[view.sort]];
  const found = [];
  for (const review of data.reviews) {
    const subject = review.answers.findIndex(
      (answer, place) =>
        isWrong(review, answer) &&
        (named < 0 || place === named) &&
        (!view.called || answer.predicted === view.called),
    );
    const passes = subject >= 0 || (named < 0 && !view.called);
    if (!passes || !tests.every((test) => test(review))) continue;
    const priority = review.id === typed ? Infinity : priorityOf(review, review.answers[subject]);
    found.push({ review, subject, priority });
  }
  return found.sort((a, b) => b.priority - a.priority);
}

function reviewTests(data, view) {
  const pattern = searchPattern(view.q);
  const slice = data.patterns.indexOf(view.pattern);
  const pair = view.differ?.split("/").map((name) => data.systems.indexOf(name));
  const compared = (review) =>
    view.differ === EVERY ? review.answers : pair.map((place) => review.answers[place]);
  return [
    view.system === EVERY && ((review) => review.answers.every((each) => isWrong(review, each))),
    view.label && ((review) => review.label === view.label),
    view.pattern && ((review) => review.slices.includes(slice)),
    view.suspect && ((review) => review.suspect),
    view.differ && ((review) => disagree(compared(review))),
    pattern && ((review) => pattern.test(review.id) || pattern.test(review.text)),
  ].filter(Boolean);
}

function disagree(answers) {
  return new Set(answers.filter(Boolean).map((answer) => answer.predicted)).size > 1;
}

function confidence(answer) {
  return answer?.chance ?? Math.abs(answer?.score ?? 0);
}

const PRIORITIES = {
  "": (_, answer) => confidence(answer),
  unsure: (_, answer) => -confidence(answer),
  suspect: (review) => 1 / (review.suspect ?? Infinity),
  corpus: () => 0,
};
