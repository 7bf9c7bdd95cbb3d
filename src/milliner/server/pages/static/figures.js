// A table or a chart is one stop for the Tab key. The arrows move between its figures.
import { all } from "./requests.js";

const ACROSS = { ArrowLeft: -1, ArrowRight: 1 };
const DOWN = { ArrowUp: -1, ArrowDown: 1 };

export function startFigures(group) {
  const stops = all("a[data-cell], [data-cell][role=button]", group);
  const columnOf = (stop) => stop.closest("td")?.cellIndex;
  stops.forEach((stop, place) => (stop.tabIndex = place ? -1 : 0));
  group.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (!stops.includes(target)) return;
    const line = key in DOWN ? stops.filter((stop) => columnOf(stop) === columnOf(target)) : stops;
    const next = line[line.indexOf(target) + (DOWN[key] ?? ACROSS[key])];
    if (next) {
      [target.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    } else if (key === "Enter" || key === " ") target.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    else return;
    event.preventDefault();
  });
}
