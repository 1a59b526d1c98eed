// Save a view as a file that a spreadsheet opens safely.
import { misleadingWords } from "./card.js";
import { element } from "./passage.js";

// These follow spreadsheet.py, which guards the files that twothumbs itself writes.
const FORMULA = /^'*(?:[\t\r\n]|\s*[-+=@])/;
const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?$/;

function cell(value) {
  const text = String(value ?? "");
  const safe = FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text;
  return `"${safe.replaceAll('"', '""')}"`;
}

export function saveCsv(data, reviews) {
  const parts = ["predicted", "confidence", "misled_by"];
  const theirs = data.systems.flatMap((name) => parts.map((part) => `${name}_${part}`));
  const rows = reviews.map((review) => [
    review.id,
    review.label,
    review.text,
    review.suspect,
    ...review.answers.flatMap((answer) => [
      answer?.predicted,
      answer?.chance,
      misleadingWords(review, answer).join("; "),
    ]),
  ]);
  const lines = [["id", "label", "text", "suspect_rank", ...theirs], ...rows].map(
    (row) => `${row.map(cell).join(",")}\r\n`,
  );
  // Without the mark, Excel does not read the file as UTF-8.
  const file = new Blob(["\ufeff", ...lines], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: "mistakes.csv" }).click();
}
