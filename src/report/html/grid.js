// The grid of students by cases.

import { currentView, go, isPlainClick, link } from "./address.js";
import { cause, data, VERDICTS } from "./data.js";
import { byId, cell, element, faint, flags, mark, tag, winRates } from "./elements.js";
import { filterNamed, isFoundBy } from "./filters.js";

/** Rows are added as they are scrolled to, since a thousand rows of a hundred cells take seconds to lay out. */
const ROWS_AT_ONCE = 100;

function problemColumn(name) {
  const score = (student) => student.problems.find((own) => own.problem === name)?.score ?? null;
  return { title: name, kind: "number part", key: (own) => score(own) ?? -1, draw: (own) => mark(score(own)) };
}

const COLUMNS = [
  { title: "Id", kind: "id", key: (own) => own.id, draw: (own) => link({ student: own.id }, own.label) },
  data.students.some((own) => own.name) && { title: "Name", kind: "name", key: (own) => own.name ?? "" },
  { title: "Mark", kind: "number mark", key: (own) => own.score ?? -1, draw: (own) => mark(own.score) },
  { title: "Verdict", kind: "verdict", key: (own) => own.verdict, draw: (own) => tag(own.verdict, own.verdict) },
  ...data.problems.map(problemColumn),
  data.students.some((own) => own.wins) && { title: "Wins", kind: "wins", key: winRates },
  {
    title: "What went wrong",
    kind: "cause",
    key: cause,
    draw: (own) => element("div", { title: cause(own) }, flags(own), cause(own)),
  },
  {
    title: "Cases",
    kind: "cases",
    key: (own) => own.passed,
    draw: (own) => own.verdicts.map((verdict, at) => cell(verdict, data.cases[at].name)),
  },
].filter(Boolean);

let listed = [];

/** In the grid's order, which next and previous follow too. */
export function studentsIn(view) {
  const { key } = COLUMNS.find((column) => column.title === view.sort) ?? COLUMNS[0];
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const order = (one, other) => (typeof one === "number" ? one - other : compare(one, other));
  const direction = view.order === "down" ? -1 : 1;
  const students = (filterNamed(view.filter)?.students ?? data.students).filter((own) => isFoundBy(view.search, own));
  return students.sort((one, other) => direction * order(key(one), key(other)));
}

function gridRow(student) {
  const field = (column, at) => {
    const made = element(at === 0 ? "th" : "td", { className: column.kind }, (column.draw ?? column.key)(student));
    made.dataset.title = column.title;
    return made;
  };
  const onclick = (event) => {
    if (isPlainClick(event) && getSelection().isCollapsed) go({ student: student.id, case: event.target.dataset.case });
  };
  return element("tr", { onclick }, COLUMNS.map(field));
}

export function drawMoreRows(amount = ROWS_AT_ONCE) {
  const body = byId("students").tBodies[0];
  body.append(...listed.slice(body.rows.length, body.rows.length + amount).map(gridRow));
  byId("more").hidden = body.rows.length >= listed.length;
}

export function drawGrid(view) {
  const filter = filterNamed(view.filter);
  listed = studentsIn(view);
  byId("students").tBodies[0].replaceChildren();
  drawMoreRows();
  const narrowing = [
    filter?.title ?? (view.filter && "the address names a group that this report lacks"),
    view.search && `found by “${view.search}”`,
  ]
    .filter(Boolean)
    .join(", ");
  byId("shown").textContent = `${listed.length} of ${data.students.length}${narrowing && `: ${narrowing}`}`;
  byId("search").value = view.search;
  byId("clear").hidden = !narrowing;
  byId("failed").hidden = view.filter === "failed";
  for (const heading of byId("students").tHead.rows[0].cells) {
    const isSorted = heading.textContent === (view.sort || "Id");
    heading.ariaSort = isSorted ? (view.order === "down" ? "descending" : "ascending") : "none";
  }
}

/** So that the keyboard goes on from the student who was open. */
export function focusRowOf(id) {
  const at = listed.findIndex((student) => student.id === id);
  const { rows } = byId("students").tBodies[0];
  drawMoreRows(Math.max(0, at + 1 - rows.length));
  rows[at]?.querySelector("a").focus();
}

export function setUpGrid() {
  const heading = ({ title, kind }) => {
    const onclick = () => {
      const { sort, order } = currentView();
      go({ sort: title, order: title === (sort || "Id") && !order ? "down" : "" }, { minor: true });
    };
    return element("th", { scope: "col", className: kind }, element("button", { type: "button", onclick }, title));
  };
  byId("students").tHead.append(element("tr", {}, COLUMNS.map(heading)));
  for (const [verdict, [, meaning]] of Object.entries(VERDICTS).slice(0, 9)) {
    byId("legend").append(element("span", {}, cell(verdict, meaning), faint(meaning)));
  }
  byId("search").oninput = (event) => go({ search: event.target.value }, { minor: true });
  for (const [id, changes] of Object.entries({ failed: { filter: "failed" }, clear: { filter: "", search: "" } })) {
    byId(id).onclick = link(changes).onclick;
  }
  byId("more").onclick = () => drawMoreRows();
  new IntersectionObserver(([entry]) => entry.isIntersecting && drawMoreRows()).observe(byId("more"));
}
