// Small functions that make the HTML elements of the report.

import { VERDICTS } from "./data.js";

export function byId(id) {
  return document.getElementById(id);
}

/**
 * Makes an element, as in `element("p", { className: "faint" }, "Some ", anotherElement)`.
 *
 * A string among the children becomes text, and is never read as markup. Lists of children are
 * flattened. A child that is false, null, undefined or "" is left out, so a caller can write
 * `condition && child`.
 */
export function element(tagName, properties, ...children) {
  const node = document.createElement(tagName);
  Object.assign(node, properties);
  // The number 0 is falsy too, but it must be shown.
  const presentChildren = children.flat(Infinity).filter((child) => child || child === 0);
  node.append(...presentChildren);
  return node;
}

/** A short label in a rounded box. Each verdict, such as "WA", is also a CSS class that gives a colour. */
export function badge(text, colourClass = "") {
  return element("span", { className: `tag ${colourClass}` }, text);
}

/** A badge that shows a verdict in that verdict's colour. */
export function verdictBadge(verdict) {
  const colourClass = verdict;
  return badge(verdict, colourClass);
}

/** A badge in the amber of a judge error (JE). */
export function warningBadge(text) {
  return badge(text, "JE");
}

/** A badge in the red of a wrong answer (WA). */
export function errorBadge(text) {
  return badge(text, "WA");
}

export function faintText(text) {
  return element("span", { className: "faint" }, text);
}

/** A block of preformatted text. It can take the focus, so that the keyboard can scroll it. */
export function codeBlock(text) {
  return element("pre", { tabIndex: 0 }, text);
}

/** A paragraph of the form "Label: content", or null if there is no content. */
export function labelledLine(label, content) {
  if (!content) return null;
  return element("p", {}, faintText(`${label}: `), content);
}

/** A section that the reader opens and closes by clicking its title. */
export function collapsible(properties, title, content) {
  return element("details", properties, element("summary", {}, title), content);
}

/** The small coloured cell for one test case. It also shows a letter, for a reader who cannot see colour. */
export function caseCell(verdict, caseName) {
  const tooltip = `${caseName}: ${verdict || "not run"}`;
  const letter = VERDICTS[verdict]?.letter;
  const cell = element("span", { className: `cell ${verdict}`, title: tooltip }, letter);
  cell.dataset.case = caseName;
  return cell;
}
