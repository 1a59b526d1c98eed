// A view lives in the form's fields, and in the page's address so that it has a link.

export const VIEW_PREFIX = "#mistakes?";

export function readView(form) {
  return Object.fromEntries(new FormData(form));
}

export function addressOf(view) {
  return VIEW_PREFIX + new URLSearchParams(Object.entries(view).filter(([, value]) => value));
}

/** A value that this page does not offer leaves its field at the default. */
export function fillForm(form, address) {
  const asked = new URLSearchParams(address.slice(VIEW_PREFIX.length));
  for (const field of form.elements) {
    if (field.type === "checkbox") field.checked = asked.has(field.name);
    else field.value = asked.get(field.name) ?? "";
    if (field.selectedIndex === -1) field.value = "";
  }
}
