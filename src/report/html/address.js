// Keeps the view in the page's address, so that Back, reload and bookmarks restore it.
//
// The *view* says what the page shows. For example, the address `#student=s01&case=3` gives the view
// `{ student: "s01", case: "3", filter: "", search: "", sort: "", order: "" }`.

import { element } from "./elements.js";

const VIEW_KEYS = ["student", "case", "filter", "search", "sort", "order"];

export function currentView() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const view = {};
  for (const key of VIEW_KEYS) {
    view[key] = parameters.get(key) ?? "";
  }
  return view;
}

/** The address of the current view with some of its keys changed. A key with an empty value is left out. */
export function addressWith(changes) {
  const newView = { ...currentView(), ...changes };
  const parameters = new URLSearchParams();
  for (const [key, value] of Object.entries(newView)) {
    if (value) parameters.set(key, value);
  }
  return `#${parameters}`;
}

/** Changes the view, and redraws the page. With `replaceHistory`, Back will skip the view that is being left. */
export function navigate(changes, { replaceHistory = false } = {}) {
  if (replaceHistory) {
    history.replaceState(null, "", addressWith(changes));
  } else {
    history.pushState(null, "", addressWith(changes));
  }
  // `main.js` listens for this event, and redraws the page.
  dispatchEvent(new Event("viewchange"));
}

/** Whether a click is made without a key that asks for a new tab or window. */
export function isPlainClick(event) {
  return !event.ctrlKey && !event.metaKey && !event.shiftKey;
}

/** Makes a link's click handler. `changes` and `options` are as for `navigate`. */
export function navigateOnClick(changes, options) {
  return (event) => {
    // The link may lie in a table row, whose own click handler must not run as well.
    event.stopPropagation();
    if (!isPlainClick(event)) return;
    event.preventDefault();
    navigate(changes, options);
  };
}

/**
 * Makes a link that changes the view.
 *
 * The `href` serves for opening the link in a new tab. It is based on the view at the time when the link
 * was drawn, so a plain click ignores it and applies `changes` to the current view.
 */
export function viewLink(changes, content, options) {
  return element("a", { href: addressWith(changes), onclick: navigateOnClick(changes, options) }, content);
}
