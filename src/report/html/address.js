// The view lives in the address, so that Back, reload and bookmarks keep it.

import { element } from "./elements.js";

export function currentView() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const keys = ["student", "case", "filter", "search", "sort", "order"];
  return Object.fromEntries(keys.map((key) => [key, parameters.get(key) ?? ""]));
}

export function addressWith(changes) {
  const entries = Object.entries({ ...currentView(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

/** A `minor` change takes the place of the view before it in the history. */
export function go(changes, { minor = false } = {}) {
  history[minor ? "replaceState" : "pushState"](null, "", addressWith(changes));
  dispatchEvent(new Event("viewchange"));
}

export const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey);

/** It keeps the rest of the view as it is when followed, and not as it was when drawn. */
export function link(changes, content, options) {
  const onclick = (event) => {
    event.stopPropagation();
    if (!isPlainClick(event)) return;
    event.preventDefault();
    go(changes, options);
  };
  return element("a", { href: addressWith(changes), onclick }, content);
}
