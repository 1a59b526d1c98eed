// Search as a reader expects: whatever the case, accents, quotation marks or spacing.

const ALIKE = { "'": "‘’‚ʼ`´′", '"': "“”„«»″", "-": "‐‑–—−", o: "øØ", l: "łŁ", d: "đĐ", i: "ı" };
const PLAIN = new Map(
  Object.entries(ALIKE).flatMap(([plain, others]) => [...others].map((each) => [each, plain])),
);
const ACCENTS = "[\\u0300-\\u036f]*";
const ACCENTED = new RegExp(`^.${ACCENTS}$`);
const foldedTexts = new WeakMap();

function plainCharacter(character) {
  if (!PLAIN.has(character)) {
    const parts = character.normalize("NFD");
    PLAIN.set(character, ACCENTED.test(parts) ? parts[0] : character);
  }
  return PLAIN.get(character);
}

/** It keeps the length, so that a match lies at the same place in the text itself. */
function fold(text) {
  return text.replace(/[`\u00a0-\ud7ff]/g, plainCharacter);
}

export function foldedText(review) {
  if (!foldedTexts.has(review)) foldedTexts.set(review, fold(review.text));
  return foldedTexts.get(review);
}

/** A pattern for folded text. What is typed inside double quotes must be whole words. */
export function searchPattern(typed, flags = "") {
  const asked = fold(typed.normalize().trim()).replace(/[\u0300-\u036f]/g, "");
  const whole = /^".+"$/.test(asked);
  const pieces = (whole ? asked.slice(1, -1) : asked).match(/\s+|ss|./giu) ?? [];
  const source = pieces.map(pieceSource).join("");
  const words = whole ? `(?<![\\p{L}\\p{N}])${source}(?![\\p{L}\\p{N}])` : source;
  return source ? new RegExp(words, `iu${flags}`) : null;
}

/** A pattern for every use of any of some whole words. */
export function wordsPattern(words) {
  const sources = words.map((word) => searchPattern(`"${word}"`).source);
  return sources.length ? new RegExp(sources.join("|"), "giu") : null;
}

function pieceSource(piece) {
  if (/^\s/.test(piece)) return "\\s+";
  if (/^(ss|ß)$/i.test(piece)) return "(?:ss|ß)";
  return piece.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&") + ACCENTS;
}

export function matches(review, pattern) {
  return pattern.test(fold(review.id)) || pattern.test(foldedText(review));
}
