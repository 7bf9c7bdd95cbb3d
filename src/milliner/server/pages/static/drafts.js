// What was typed and not yet sent stays in this tab, through a reload or a new sign-in.
import { all } from "./requests.js";

const fieldsOf = (form) => all("[data-draft]", form);
const keyOf = (field) => `${document.body.dataset.user} ${field.dataset.draft}`;

addEventListener("input", ({ target }) => {
  if (target.matches("[data-draft]")) sessionStorage.setItem(keyOf(target), target.value);
});

export function restoreDrafts(form) {
  for (const field of fieldsOf(form)) {
    const draft = sessionStorage.getItem(keyOf(field));
    if (draft === null || draft === field.value) continue;
    field.value = draft;
    for (let fold = field; (fold = fold.parentElement.closest("details")); ) fold.open = true;
    queueMicrotask(() => field.dispatchEvent(new Event("change", { bubbles: true })));
  }
}

export function forgetDrafts(form) {
  for (const field of fieldsOf(form)) sessionStorage.removeItem(keyOf(field));
}
