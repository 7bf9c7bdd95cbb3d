// Every page works as plain forms and links. This sends them in place, so that a failure loses nothing.
import { restoreDrafts, forgetDrafts } from "./drafts.js";
import { startCompletion } from "./completion.js";
import { startUploads } from "./uploads.js";
import { startFigures } from "./figures.js";
import { startPack } from "./pack.js";
import { all, complain, element, one, request } from "./requests.js";

const WATCH_MILLISECONDS = 2500;
const started = new WeakSet();
let shown = location.pathname + location.search;

const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

// What has not changed stays as the reader left it: sorted, unfolded, or still loading.
function showPage(page) {
  const [old, fresh] = [one("main"), one("main", page)];
  const { id, selectionStart } = document.activeElement;
  const [top, unfolded] = [scrollY, all("details[id][open]", old).map((fold) => fold.id)];
  for (const part of all("[data-keep]", fresh)) {
    const same = document.getElementById(part.id);
    if (same?.dataset.keep === part.dataset.keep) part.replaceWith(same);
  }
  old.replaceWith(fresh);
  for (const name of unfolded) document.getElementById(name)?.setAttribute("open", "");
  one("header").replaceWith(one("header", page));
  document.title = page.title;
  start();
  scrollTo(0, top);
  const focused = document.getElementById(id);
  focused?.focus({ preventScroll: true });
  if (selectionStart != null) focused?.setSelectionRange?.(selectionStart, selectionStart);
}

function showPart(page, id) {
  const [old, fresh] = [document.getElementById(id), page.getElementById(id)];
  if (!old || !fresh) return;
  const focused = old.contains(document.activeElement) && document.activeElement.id;
  old.replaceWith(fresh);
  start();
  if (focused !== false) (document.getElementById(focused) ?? one("[data-lands]", fresh))?.focus();
}

export async function refresh() {
  const asked = shown;
  const page = await parsed(await request(asked));
  if (asked === shown) showPage(page);
}

function land() {
  const target = one("[data-lands=page]");
  target?.scrollIntoView({ block: "start" });
  if (!one("#question:focus")) target?.focus({ preventScroll: true });
  return target;
}

async function submit(form, button) {
  const { part } = { ...form.dataset, ...button?.dataset };
  const body = new URLSearchParams(new FormData(form, button));
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const response = await request(action, { method: "POST", body }, part);
  if (!button?.hasAttribute("data-keeps-draft")) forgetDrafts(form);
  const page = await parsed(response);
  if (part) return showPart(page, part);
  const { pathname, search } = new URL(response.url);
  const hasMoved = response.redirected && pathname !== location.pathname;
  if (response.redirected) history[hasMoved ? "pushState" : "replaceState"](null, "", (shown = pathname + search));
  showPage(page);
  if (!land() && hasMoved) scrollTo(0, 0);
}

addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  const question = button?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return event.preventDefault();
  if (form.matches("[data-signs-out]")) sessionStorage.clear();
  if (form.getAttribute("method") !== "post" || form.matches("[data-plain]")) return;
  event.preventDefault();
  form.ariaBusy = "true";
  complain(form, null);
  await submit(form, button).catch((problem) => complain(form, problem));
  form.ariaBusy = null;
});

async function loadPart(link) {
  const part = document.getElementById(link.dataset.part);
  part.ariaBusy = "true";
  try {
    showPart(await parsed(await request(link.href, {}, part.id)), part.id);
  } catch (problem) {
    part.ariaBusy = null;
    complain(link, problem);
  }
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[data-part]");
  if (!link || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  loadPart(link);
});

addEventListener("click", (event) => {
  if (!event.target.matches("[data-dismiss]")) return;
  event.preventDefault();
  const part = event.target.closest(".preview");
  one("button", part.previousElementSibling)?.focus();
  part.replaceChildren();
});

addEventListener("popstate", () => shown !== location.pathname + location.search && location.reload());

// The server words the steps, so an event only says when to fetch them.
function follow(live) {
  const events = new EventSource(`${live.dataset.follow}/events`);
  const finish = () => {
    events.close();
    if (!live.isConnected) return;
    refresh().then(land, (problem) => {
      complain(live, problem);
      setTimeout(() => live.isConnected && follow(live), WATCH_MILLISECONDS);
    });
  };
  events.addEventListener("step", async () => {
    if (live.ariaBusy) return;
    live.ariaBusy = "true";
    await request(`${live.dataset.follow}/progress`).then(async (r) => (one(".note", live).textContent = await r.text()), String);
    setTimeout(() => (live.ariaBusy = null), 400);
  });
  events.addEventListener("outcome", finish);
  events.addEventListener("error", () => (events.close(), setTimeout(finish, WATCH_MILLISECONDS)));
}

// A page that shows the data follows the files as they change.
async function watch() {
  const marker = one("[data-changed]");
  if (marker && !document.hidden && !one("dialog[open], [aria-busy=true]")) {
    const changed = await request("/data/changed").then((response) => response.text(), () => null);
    if (changed && marker.isConnected && changed !== marker.dataset.changed) await refresh().catch(String);
  }
  setTimeout(watch, WATCH_MILLISECONDS);
}

function localise(time) {
  time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

const BEHAVIOURS = {
  time: localise,
  "form[method=post]": restoreDrafts,
  "a[data-auto]": loadPart,
  "[data-follow]": follow,
  "[data-complete]": startCompletion,
  "[data-upload]": (input) => startUploads(input, refresh),
  "[data-roving]": startFigures,
  "[data-pack]": startPack,
  "[data-zone]": (input) => (input.value = Intl.DateTimeFormat().resolvedOptions().timeZone),
};

function start() {
  for (const [selector, behaviour] of Object.entries(BEHAVIOURS)) {
    for (const each of all(selector).filter((found) => !started.has(found))) {
      started.add(each);
      behaviour(each);
    }
  }
}

// A figure opens beside the answer.
async function openFigure(figure) {
  const run = figure.closest("[data-run]").dataset.run;
  one("#figure").replaceWith(element("div", { id: "figure" }, element("p", { className: "working" }, "Opening")));
  if (!one("#drawer").open) one("#drawer").showModal();
  try {
    showPart(await parsed(await request(`/runs/${run}/figures/${figure.dataset.cell}`, {}, "figure")), "figure");
  } catch (problem) {
    one("#figure").replaceChildren(element("p", { className: "problem", role: "alert" }, problem.message));
  }
}

addEventListener("click", (event) => {
  if (event.target.matches("#drawer")) return event.target.close();
  const figure = event.target.closest("[data-cell]");
  if (!figure || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  openFigure(figure);
});

document.documentElement.classList.add("scripted");
start();
land();
watch();
