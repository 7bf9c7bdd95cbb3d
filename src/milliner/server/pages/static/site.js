"use strict";
const one = (selector) => document.querySelector(selector);

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  if (event.target.dataset.replaces) submitInPlace(event);
});

// The answer stays as the reader left it. Only one part of the page that comes back is taken.
async function submitInPlace(event) {
  event.preventDefault();
  const form = event.target;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "text/html" } });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const part = page.querySelector(form.dataset.replaces);
  if (part) one(form.dataset.replaces).replaceWith(part);
  else one("main").replaceWith(page.querySelector("main"));
}

// A painted page, by the contract in docs/formats.md.
function host(frame) {
  addEventListener("message", ({ source, data }) => {
    if (source === frame.contentWindow && data.type === "milliner:height") frame.height = data.height;
  });
  const present = one("[data-present]");
  if (!present || !document.fullscreenEnabled) return;
  present.hidden = false;
  present.addEventListener("click", () => frame.parentElement.requestFullscreen().then(() => frame.focus()));
  addEventListener("fullscreenchange", () => {
    frame.contentWindow.postMessage({ type: "milliner:present", on: Boolean(document.fullscreenElement) }, "*");
  });
}

// The server words the steps, so an event only says when to fetch them.
function follow(live) {
  const events = new EventSource(`${live.dataset.follow}/events`);
  const list = live.querySelector("ol");
  let [isFetching, isStale] = [false, false];
  events.addEventListener("step", async () => {
    isStale = true;
    if (isFetching) return;
    isFetching = true;
    while (isStale) {
      isStale = false;
      const response = await fetch(`${live.dataset.follow}/steps`).catch(() => null);
      if (response?.ok) list.innerHTML = await response.text();
      list.scrollTop = list.scrollHeight;
    }
    isFetching = false;
  });
  events.addEventListener("outcome", () => {
    events.close();
    location.reload();
  });
  events.addEventListener("error", () => {
    if (events.readyState === EventSource.CLOSED) setTimeout(() => location.reload(), 3000);
  });
}

async function send(file, { upload: formKey, largest }) {
  if (file.size > largest) return `${file.name} is too large.`;
  const request = { method: "PUT", body: file, headers: { "Form-Key": formKey } };
  try {
    const response = await fetch(`/uploads/${encodeURIComponent(file.name)}`, request);
    return response.ok ? null : (await response.json()).text;
  } catch {
    return `${file.name} did not reach the server. Try again.`;
  }
}

function acceptUploads(input) {
  const status = one("#uploading");
  const say = (text, className) => Object.assign(status, { textContent: text, className, hidden: false });
  input.addEventListener("change", async () => {
    const problems = [];
    for (const file of input.files) {
      say(`Reading ${file.name}`, "working");
      problems.push(await send(file, input.dataset));
    }
    const told = problems.filter(Boolean).join("\n");
    input.value = "";
    if (!problems.includes(null)) return say(told, "problem");
    sessionStorage.setItem("refused", told);
    location.reload();
  });
  if (sessionStorage.getItem("refused")) say(sessionStorage.getItem("refused"), "problem");
  sessionStorage.removeItem("refused");
}

if (one("iframe")) host(one("iframe"));
if (one("[data-follow]")) follow(one("[data-follow]"));
if (one("[data-upload]")) acceptUploads(one("[data-upload]"));
