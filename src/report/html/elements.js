// What both views are built from.

import { twins, VERDICTS } from "./data.js";

export const byId = (id) => document.getElementById(id);

/** Strings among the children become text, never markup. Empty children are left out. */
export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return made;
}

export const tag = (text, kind = "") => element("span", { className: `tag ${kind}` }, text);
export const faint = (text) => element("span", { className: "faint" }, text);
export const block = (text) => element("pre", { tabIndex: 0 }, text);
export const line = (label, text) => text && element("p", {}, faint(`${label}: `), text);
export const folded = (properties, title, ...content) =>
  element("details", properties, element("summary", {}, title), content);

export const mark = (score) => (score === null ? "–" : String(Math.round(score * 100) / 100));
export const count = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

/** A letter in each cell keeps the grid readable without colour. */
export function cell(verdict, name) {
  const made = element("span", { className: `cell ${verdict}`, title: `${name}: ${verdict || "not run"}` });
  made.textContent = VERDICTS[verdict]?.[0] ?? "";
  made.dataset.case = name;
  return made;
}

export function flags(student) {
  const given = [student, ...student.problems].flatMap((own) => own.override ?? []);
  const kind = given.some((own) => own.score !== null)
    ? "your mark"
    : given.some((own) => own.adjust)
      ? "adjusted"
      : "your note";
  return [
    student.doubts && tag("doubt", "JE"),
    given.length > 0 && tag(kind),
    student.late && tag(student.late_deduction ? `late −${mark(student.late_deduction)}` : "late"),
    student.breaches.length > 0 && tag("rule broken"),
    twins.get(student.code_hash)?.length > 1 && tag("identical"),
    student.verdicts.includes("SKIP") && tag("cases skipped"),
    student.nondeterministic && tag("not deterministic"),
    student.edition && tag(student.edition),
  ];
}

export function winRates(student) {
  return (student.wins ?? []).map((wins) => `${wins.opponent} ${Math.round(100 * wins.rate)}%`).join(", ");
}
