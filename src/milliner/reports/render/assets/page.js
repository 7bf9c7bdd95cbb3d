"use strict";
const root = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const tabs = all("[role=tab]");
const dialog = document.getElementById("trace");
const traces = JSON.parse(document.getElementById("traces").textContent);
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const MARGIN = 8;

// Tabs. Without a script, the sections simply follow one another.
const panelOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));
const isChosen = (tab) => tab.getAttribute("aria-selected") === "true";

function choose(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    panelOf(tab).hidden = tab !== chosen;
  }
}

function turn(key) {
  const shown = tabs.filter((tab) => tab.offsetParent);
  const next = { Home: 0, End: -1 }[key] ?? (shown.findIndex(isChosen) + STEPS[key]) % shown.length;
  if (Number.isNaN(next)) return false;
  choose(shown.at(next));
  shown.at(next).focus();
  return true;
}

// A table or chart is one stop for the Tab key. The arrows move within it.
const stopsOf = (group) => all("[role=button]", group);

function neighbour(figure, key) {
  const stops = stopsOf(figure.closest("[data-roving]"));
  const column = figure.closest("td")?.cellIndex;
  const rise = { ArrowUp: -1, ArrowDown: 1 }[key];
  const line = rise ? stops.filter((stop) => stop.closest("td")?.cellIndex === column) : stops;
  return line[line.indexOf(figure) + (rise ?? STEPS[key])];
}

function rove(figure, key) {
  const next = neighbour(figure, key);
  if (!next) return false;
  figure.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
  return true;
}

// Evidence.
function trace(figure) {
  const exhibit = document.getElementById(figure.dataset.cell.split(".")[0]);
  const fields = { ...traces[figure.dataset.cell], caption: exhibit.querySelector(".caption").textContent };
  for (const field of all("[data-field]", dialog)) field.textContent = fields[field.dataset.field];
  dialog.querySelector(".lineage").replaceWith(exhibit.querySelector(".lineage").cloneNode(true));
  dialog.querySelector(".parts").replaceChildren(...(fields.parts ?? []).map(partRow));
  openBeside(figure);
}

function partRow(texts) {
  const row = document.createElement("tr");
  for (const text of texts) row.insertCell().textContent = text;
  return row;
}

// Not in the middle of the window: inside a tall frame, that may be far from what the reader sees.
function openBeside(figure) {
  const box = figure.getBoundingClientRect();
  const start = scrollY;
  dialog.style.top = `${start + Math.max(box.top, 0)}px`;
  dialog.showModal();
  const { offsetWidth: width, offsetHeight: height } = dialog;
  const [above, below] = [box.top - MARGIN - height, box.bottom + MARGIN];
  dialog.style.top = `${start + (below + height > innerHeight && above > 0 ? above : below)}px`;
  dialog.style.left = `${Math.max(MARGIN, Math.min(box.left, root.clientWidth - width - MARGIN))}px`;
  dialog.scrollIntoView({ block: "nearest" });
}

function openExhibit(exhibit) {
  dialog.close();
  if (tabs.length) choose(tabs.at(-1));
  exhibit.open = true;
  exhibit.querySelector("summary").focus();
}

function onClick(event) {
  const { target } = event;
  if (target.closest("[data-cell]")) trace(target.closest("[data-cell]"));
  else if (target.matches("[role=tab]")) choose(target);
  else if (target.matches(".close") || (target === dialog && isOutside(event))) dialog.close();
  else if (target.matches("a")) {
    event.preventDefault();
    openExhibit(document.getElementById(target.getAttribute("href").slice(1)));
  }
}

function isOutside({ clientX: x, clientY: y }) {
  const box = dialog.getBoundingClientRect();
  return x < box.left || x > box.right || y < box.top || y > box.bottom;
}

function onKey({ target, key }) {
  if (target.matches("[role=button]") && (key === "Enter" || key === " ")) {
    trace(target);
    return true;
  }
  if (target.matches("[data-roving] [data-cell]")) return rove(target, key);
  const isPresenting = root.classList.contains("presenting") && !dialog.open && tabs.length;
  return (target.matches("[role=tab]") || isPresenting) && turn(key);
}

// The host.
function present({ on = true, tab }) {
  root.classList.toggle("presenting", on);
  const named = tabs.find((each, place) => tab === place || tab === each.textContent);
  const chosen = named ?? tabs.find(isChosen);
  if (chosen) choose(chosen.offsetParent ? chosen : tabs[0]);
}

function onMessage(event) {
  if (event.source !== parent) return;
  if (event.data?.type === "milliner:present") present(event.data);
  if (event.data?.type === "milliner:print") print();
  reportHeight();
}

function reportHeight() {
  const overhang = dialog.open ? scrollY + dialog.getBoundingClientRect().bottom + MARGIN : 0;
  const height = Math.ceil(Math.max(root.getBoundingClientRect().height, overhang));
  parent.postMessage({ type: "milliner:height", height }, "*");
}

if (tabs.length) {
  root.classList.add("tabbed");
  tabs[0].parentElement.hidden = false;
  choose(tabs[0]);
}
for (const group of all("[data-roving]")) stopsOf(group).forEach((stop, place) => (stop.tabIndex = place ? -1 : 0));
addEventListener("click", onClick);
addEventListener("keydown", (event) => {
  if (!event.altKey && !event.metaKey && onKey(event)) event.preventDefault();
});
if (parent !== window) {
  root.classList.add("embedded");
  addEventListener("message", onMessage);
  const observer = new ResizeObserver(reportHeight);
  observer.observe(root);
  observer.observe(dialog);
}
