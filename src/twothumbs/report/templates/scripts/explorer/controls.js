// Join the explorer's search box, form, list and buttons.
import { copy } from "../saving.js";
import { fillForm, queryOf, readView } from "./address.js";
import { card } from "./card.js";
import { saveCsv } from "./csv.js";
import { searchPattern, wordsPattern } from "./searching.js";
import { select } from "./selecting.js";

const FIRST_SHOWN = 5;
const FOUND_SHOWN = 10;
const MORE_SHOWN = 25;

export const explored = JSON.parse(document.querySelector("#explored").textContent);
const explorer = document.querySelector("#explorer");
const prefix = `#${explored.section}?`;
const form = explorer.querySelector("form");
const search = form.elements.q;
const patternFields = [...form.querySelectorAll("[data-patterns]")].map((field) => field.name);
const list = explorer.querySelector(".reviews");
const status = explorer.querySelector("[role=status]");
const button = (name) => explorer.querySelector(`button[name=${name}]`);
const spelt = new Intl.NumberFormat("en-GB").format;
let found = [];
let ignored = [];

function showMore(count) {
  const word = form.elements.word?.value && `"${form.elements.word.selectedOptions[0].text}"`;
  const topic = explored.topics[form.elements.aspect?.value];
  const pattern =
    searchPattern(search.value || word || "", "g") ?? wordsPattern(topic?.words ?? []);
  const next = found.slice(list.children.length, list.children.length + count);
  for (const each of next) list.append(card(explored, each, pattern));
  status.textContent = tally(list.children.length);
  button("more").hidden = button("all").hidden = list.children.length === found.length;
}

function tally(shown) {
  const among = explored.whole ? "" : " on this page";
  const total = `${spelt(found.length)} ${found.length === 1 ? "review" : "reviews"}${among}`;
  const some = shown < found.length ? `${total}, showing ${spelt(shown)}` : total;
  return some + ignored.map((value) => `. “${value}” is not on this page, and is ignored`).join("");
}

function refresh() {
  const view = readView(form);
  const narrowed = Boolean(queryOf(view));
  found = select(explored, view, patternFields);
  list.replaceChildren();
  showMore(narrowed ? FOUND_SHOWN : FIRST_SHOWN);
  button("clear").hidden = !narrowed;
  const mayHide = view.q && view.show === "";
  const all = mayHide ? select(explored, { ...view, show: "all" }, patternFields) : found;
  button("widen").hidden = all.length === found.length;
  button("widen").textContent = `Find ${spelt(all.length - found.length)} more in all reviews`;
}

function change() {
  ignored = [];
  refresh();
  history.replaceState(null, "", prefix + queryOf(readView(form)));
}

/** On a small screen the form would push the reviews out of sight. */
function reveal(part) {
  part.scrollIntoView();
  if (status.getBoundingClientRect().top > 0.6 * innerHeight) status.scrollIntoView();
}

function follow(address) {
  if (!address.startsWith(prefix)) return;
  ignored = fillForm(form, address.slice(prefix.length), explored.systems);
  refresh();
  reveal(explorer.parentElement);
  status.focus({ preventScroll: true });
}

function extend(count) {
  const shown = list.children.length;
  showMore(count);
  list.children[shown].focus({ preventScroll: true });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  status.focus();
});
form.addEventListener("input", ({ target }) => {
  if (target.name === "suspect") form.elements.sort.value = target.checked ? "suspect" : "";
  change();
});
search.addEventListener("input", () => {
  change();
  reveal(explorer);
});
button("clear").addEventListener("click", () => {
  follow(prefix);
  change();
});
button("widen").addEventListener("click", () => {
  form.elements.show.value = "all";
  change();
  status.focus({ preventScroll: true });
});
button("more").addEventListener("click", () => extend(MORE_SHOWN));
button("all").addEventListener("click", () => extend(found.length));
button("save").addEventListener("click", () => {
  const reviews = found.map((each) => each.review);
  saveCsv(explored, reviews);
});
button("link").addEventListener("click", ({ target }) => {
  history.replaceState(null, "", prefix + queryOf(readView(form)));
  copy(location.href, target, "It is in the address bar");
});
addEventListener("hashchange", () => follow(location.hash));
// A link to the view that the address already names changes no hash.
document.addEventListener("click", ({ target }) => {
  if (target.closest("a")?.hash === location.hash) follow(location.hash);
});

explorer.hidden = search.parentElement.hidden = false;
if (location.hash.startsWith(prefix)) follow(location.hash);
else refresh();
