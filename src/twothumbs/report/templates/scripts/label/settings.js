// The classes, the goal and the precision, which are kept in the project.
import { element } from "../elements.js";
import { announce, attempt, byId, call } from "./server.js";

const wishes = byId("wishes");

export function change(address, sent) {
  return attempt(async () => announce("state", await call(address, sent)));
}

export function field(words, name, value) {
  return element("label", {}, `${words} `, element("input", { name, value, dir: "auto" }));
}

/** A form that changes something with a name and a description, or adds one if it has no name. */
function namingForm(address, thing, { name = "", description = "" }) {
  const remove = name && element("button", { type: "button" }, "Remove");
  const form = element(
    "form",
    { class: "fields", "aria-label": name ? `The ${thing} ${name}` : `A new ${thing}` },
    field(name ? "Name" : `New ${thing}`, "name", name),
    field("Description", "description", description),
    element("button", {}, name ? "Change" : "Add"),
    remove,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    change(address, { old: name || null, ...Object.fromEntries(new FormData(form)) });
  });
  if (remove) remove.addEventListener("click", () => change(address, { old: name, name: null }));
  return form;
}

/** The forms are made again only when they change, so that no typing is lost. */
export function showForms(place, address, thing, named) {
  if (place.dataset.named === JSON.stringify(named)) return;
  place.dataset.named = JSON.stringify(named);
  const hadFocus = place.contains(document.activeElement);
  place.replaceChildren(...[...named, {}].map((each) => namingForm(address, thing, each)));
  if (hadFocus) place.lastChild.elements.name.focus();
}

wishes.addEventListener("change", () => change("wishes", Object.fromEntries(new FormData(wishes))));

addEventListener("state", ({ detail }) => {
  showForms(byId("classes"), "classes", "class", detail.choices.slice(0, -1));
  if (wishes.contains(document.activeElement)) return;
  wishes.elements.goal.value = detail.goal;
  wishes.elements.precision.value = detail.precision;
});
