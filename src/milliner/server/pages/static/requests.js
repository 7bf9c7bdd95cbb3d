// Calling the server, and saying so when that fails.
export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

// With `part`, the server may send that part of a page alone.
export async function request(url, options = {}, part = null) {
  const headers = { ...options.headers, ...(part && { "Page-Part": part }) };
  const response = await fetch(url, { ...options, headers }).catch(() => null);
  if (!response) throw new Error("Milliner could not be reached. Nothing you typed is lost: try again when it is back.");
  if (response.ok) return response;
  const { status } = response;
  if (status === 401) throw Object.assign(new Error("Your sign-in has ended. Nothing you typed is lost."), { status });
  const refusal = await response.json().catch(() => null);
  throw new Error(refusal?.text ?? `The server answered with error ${status}. Nothing you typed is lost: try again.`);
}

// Right under what failed. Null takes the message away.
export function complain(place, problem) {
  if (place.nextElementSibling?.matches("[data-complaint]")) place.nextElementSibling.remove();
  if (!problem) return;
  const message = element("p", { className: "problem", role: "alert" }, problem.message);
  const signIn = `/sign-in?${new URLSearchParams({ then: location.pathname })}`;
  if (problem.status === 401) message.append(" ", element("a", { href: signIn }, "Sign in again"));
  message.dataset.complaint = "";
  place.after(message);
  message.scrollIntoView({ block: "nearest" });
}
