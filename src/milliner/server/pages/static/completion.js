// A combobox that completes a half-typed question.
import { element, request } from "./requests.js";

const PAUSE_MILLISECONDS = 150;

export function startCompletion(input) {
  const list = element("ul", { id: `${input.id}-options`, className: "completions", role: "listbox", hidden: true });
  let [timer, chosen] = [0, -1];
  list.ariaLabel = "Completions";
  input.after(list);
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);

  function choose(place) {
    chosen = place;
    [...list.children].forEach((option, n) => (option.ariaSelected = String(n === place)));
    input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
  }

  function offer(texts) {
    list.replaceChildren(...texts.map((text, n) => element("li", { id: `${list.id}-${n}`, role: "option" }, text)));
    list.hidden = !texts.length;
    input.ariaExpanded = String(!list.hidden);
    choose(-1);
  }

  function accept(option) {
    input.value = option.textContent;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    close();
  }

  function close() {
    clearTimeout(timer);
    timer = 0;
    offer([]);
  }

  async function look() {
    const text = input.value;
    const found = await request(`/completions?${new URLSearchParams({ text })}`).then((r) => r.json(), () => null);
    if (timer && input.value === text && document.activeElement === input) offer(found?.completions ?? []);
  }

  input.addEventListener("input", () => {
    close();
    if (input.value.trim().length > 1) timer = setTimeout(look, PAUSE_MILLISECONDS);
  });
  input.addEventListener("keydown", (event) => {
    const [step, count] = [{ ArrowDown: 1, ArrowUp: -1 }[event.key], list.children.length];
    if (step && count) choose(((chosen + 1 + step + count + 1) % (count + 1)) - 1);
    else if (["Enter", "Tab"].includes(event.key) && chosen >= 0) accept(list.children[chosen]);
    else return void (["Enter", "Escape"].includes(event.key) && close());
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (event.target.matches("li")) accept(event.target);
  });
}
