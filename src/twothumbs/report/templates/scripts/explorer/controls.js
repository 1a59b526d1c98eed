// Join the explorer's form, list and buttons.
import { addressOf, fillForm, readView, VIEW_PREFIX } from "./address.js";
import { card } from "./card.js";
import { saveCsv } from "./csv.js";
import { searchPattern, select } from "./selecting.js";

const FIRST_SHOWN = 5;
const FOUND_SHOWN = 10;
const MORE_SHOWN = 25;

const explorer = document.querySelector("#explorer");
const data = JSON.parse(document.querySelector("#reviews").textContent);
const form = explorer.querySelector("form");
const list = explorer.querySelector(".reviews");
const status = explorer.querySelector("[role=status]");
const button = (name) => explorer.querySelector(`button[name=${name}]`);
const spelt = new Intl.NumberFormat("en-GB").format;
let found = [];

function showMore(count) {
  const pattern = searchPattern(form.elements.q.value, "g");
  const next = found.slice(list.children.length, list.children.length + count);
  list.append(...next.map((each) => card(data, each, pattern)));
  const shown = list.children.length;
  const total = `${spelt(found.length)} ${found.length === 1 ? "review" : "reviews"}`;
  const some = shown < found.length ? `${total}, showing ${spelt(shown)}` : total;
  status.textContent = found.length ? some : "None of the mistakes matches.";
  button("more").hidden = shown === found.length;
}

function refresh() {
  const view = readView(form);
  const narrowed = addressOf(view) !== VIEW_PREFIX;
  found = select(data, view);
  list.replaceChildren();
  showMore(narrowed ? FOUND_SHOWN : FIRST_SHOWN);
  button("clear").hidden = !narrowed;
}

function recordView() {
  history.replaceState(null, "", addressOf(readView(form)));
}

function follow(address) {
  if (!address.startsWith(VIEW_PREFIX)) return;
  fillForm(form, address);
  refresh();
  explorer.parentElement.scrollIntoView();
  status.focus({ preventScroll: true });
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target.name === "suspect") form.elements.sort.value = target.checked ? "suspect" : "";
  refresh();
  recordView();
});
button("clear").addEventListener("click", () => {
  follow(VIEW_PREFIX);
  recordView();
});
button("more").addEventListener("click", () => {
  const shown = list.children.length;
  showMore(MORE_SHOWN);
  list.children[shown].focus({ preventScroll: true });
});
button("save").addEventListener("click", () => {
  const reviews = found.map((each) => each.review);
  saveCsv(data, reviews);
});
button("link").addEventListener("click", async () => {
  recordView();
  const copied = await navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  status.textContent = copied ? "The link is copied." : "The link is in the address bar.";
});
addEventListener("hashchange", () => follow(location.hash));
// A link to the view that the address already names changes no hash.
document.addEventListener("click", ({ target }) => {
  if (target.closest("a")?.hash === location.hash) follow(location.hash);
});

explorer.hidden = false;
refresh();
follow(location.hash);
