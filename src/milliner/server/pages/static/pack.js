// A rendered pack in its frame, by the contract in docs/formats.md, and the editor beside it.
import { all, complain, one } from "./requests.js";

const tell = (message) => one("iframe")?.contentWindow.postMessage({ type: "milliner:present", ...message }, "*");

addEventListener("message", ({ source, data }) => {
  const frame = one("iframe");
  if (source === frame?.contentWindow && data.type === "milliner:height") frame.height = data.height;
});
addEventListener("fullscreenchange", () => tell({ on: Boolean(document.fullscreenElement) }));

function move(button) {
  const section = button.closest("li");
  const neighbour = button.dataset.move === "up" ? section.previousElementSibling : section.nextElementSibling;
  if (!neighbour || !one("[data-move]", neighbour)) return;
  section[button.dataset.move === "up" ? "after" : "before"](neighbour);
  button.dispatchEvent(new Event("change", { bubbles: true }));
}

// The logo travels as a field of the form, so that one request saves everything.
function readLogo(input) {
  const [file] = input.files;
  const isTooLarge = file?.size > input.dataset.largest;
  complain(input.parentElement, isTooLarge && new Error(`A logo may be ${input.dataset.largest / 1000} kB at most.`));
  if (!file || isTooLarge) return;
  const reader = new FileReader();
  reader.onload = () => (input.form.elements.logo.value = reader.result.split(",")[1]);
  reader.readAsDataURL(file);
}

// What is issued is the draft as it was built, so changes have to be saved first.
function markUnsaved(page) {
  one(".saves", page).classList.remove("quiet");
  for (const button of all("[data-needs-saving]", page)) button.disabled = true;
  for (const note of all("[data-unsaved]", page)) note.hidden = false;
}

export function startPack(page) {
  const [editor, present] = [one("#editor", page), one("[data-present]", page)];
  tell({ on: false }); // It answers with its height, in case it loaded before this script did.
  if (present && document.fullscreenEnabled) {
    present.hidden = false;
    present.addEventListener("click", () => one(".sheet").requestFullscreen().then(() => one("iframe").focus()));
  }
  editor?.addEventListener("toggle", ({ target }) => target.open && tell({ on: false, tab: target.dataset.section }), true);
  editor?.addEventListener("click", ({ target }) => target.dataset.move && move(target));
  one("[data-shows]", page)?.addEventListener("click", ({ target }) => tell({ on: false, tab: target.dataset.shows }));
  for (const type of ["input", "change"]) {
    editor?.addEventListener(type, ({ target }) => target.name !== "author" && markUnsaved(page));
  }
  editor?.addEventListener("change", ({ target }) => target.type === "file" && readLogo(target));
}
