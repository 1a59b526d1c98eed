// Naming the aspects, and those that the reviews themselves suggest.
import { element } from "../elements.js";
import { attempt, byId, call } from "./server.js";
import { change, field, showForms } from "./settings.js";

const aspectsPart = byId("aspects");
const asPercent = (share) => `${Math.max(1, Math.round(100 * share))}%`;
const asQuote = (text) => element("blockquote", { dir: "auto" }, text);

function suggestionForm({ name, description, share, examples }) {
  const drop = element("button", { type: "button" }, "Drop");
  const form = element(
    "form",
    { class: "fields", "aria-label": `The suggestion ${name}` },
    field(`Roughly ${asPercent(share)} of reviews`, "name", name),
    field("Description", "description", description),
    element("button", {}, "Accept"),
    drop,
  );
  const whole = element("div", {}, form, ...examples.map(asQuote));
  const settle = async (sent) => {
    if (!(await change("aspects", sent))) return;
    const next = whole.nextElementSibling?.querySelector("input");
    (next ?? aspectsPart.querySelector("summary")).focus();
    whole.remove();
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    settle({ old: null, ...Object.fromEntries(new FormData(form)) });
  });
  drop.addEventListener("click", () => settle({ old: name, name: null }));
  return whole;
}

async function lookForAspects() {
  if (!aspectsPart.open) return;
  const status = aspectsPart.querySelector("[role=status]");
  status.textContent = "Looking…";
  await attempt(async () => {
    const { share, examples, suggestions } = await call("uncovered");
    const size = share ? `They are roughly ${asPercent(share)} of the reviews.` : "There are none.";
    status.textContent = share && !suggestions.length ? `${size} They suggest nothing.` : size;
    byId("suggestions").replaceChildren(...suggestions.map(suggestionForm));
    byId("uncovered").lastChild.replaceChildren(...examples.map(asQuote));
  });
}

aspectsPart.addEventListener("toggle", lookForAspects);
aspectsPart.querySelector(".note button").addEventListener("click", lookForAspects);
addEventListener("state", ({ detail }) => {
  showForms(byId("named-aspects"), "aspects", "aspect", detail.aspects);
});
