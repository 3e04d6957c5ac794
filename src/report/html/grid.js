// Draws the grid, which is the class's table with a row for each student.
//
// The *view* comes from the page's address. Its `filter` names a group of students, its `search` is
// the text in the search box, its `sort` is the title of a column, and its `order` is "down" or "".

import { currentView, isPlainClick, navigate, navigateOnClick } from "./address.js";
import { COLUMNS, ID_COLUMN } from "./columns.js";
import { CASE_VERDICTS, data } from "./data.js";
import { byId, caseCell, element, faintText } from "./elements.js";
import { failedFilter, findFilter } from "./filters.js";
import { matchesSearch } from "./search.js";

/** Rows are added as the reader scrolls, since a thousand rows of a hundred cells take seconds to lay out. */
const ROWS_AT_ONCE = 100;

/** Compares texts so that "s2" comes before "s10". */
const NATURAL_ORDER = new Intl.Collator(undefined, { numeric: true });

/** The students in the grid, from top to bottom, including the ones whose rows are not drawn yet. */
let listedStudents = [];

/** Draws the parts of the grid that never change, and connects its controls. */
export function setUpGrid() {
  byId("students").tHead.append(element("tr", {}, COLUMNS.map(columnHeading)));
  for (const [verdict, { meaning }] of Object.entries(CASE_VERDICTS)) {
    // A cell in the legend stands for no real case, so it is named after its verdict's meaning.
    const caseName = meaning;
    const sampleCell = caseCell(verdict, caseName);
    byId("legend").append(element("span", {}, sampleCell, faintText(meaning)));
  }

  // `navigate` changes the view in the page's address, and the page is then redrawn.
  byId("search").oninput = (event) => navigate({ search: event.target.value }, { replaceHistory: true });
  // These two elements are the links "Who failed a case" and "Show everyone".
  byId("failed").onclick = navigateOnClick({ filter: failedFilter.key });
  byId("clear").onclick = navigateOnClick({ filter: "", search: "" });

  // More rows are drawn when the button under the grid is clicked, or as soon as it scrolls into sight.
  byId("more").onclick = () => drawMoreRows();
  const observer = new IntersectionObserver((entries) => {
    const isButtonInSight = entries[0].isIntersecting;
    if (isButtonInSight) drawMoreRows();
  });
  observer.observe(byId("more"));
}

function columnHeading(column) {
  const button = element("button", { type: "button", onclick: () => sortByColumn(column) }, column.title);
  return element("th", { scope: "col", className: column.className }, button);
}

/** Sorts the grid upwards by a column, or downwards if it is already sorted upwards by that column. */
function sortByColumn(column) {
  const view = currentView();
  const isSortedUpwards = column.title === sortedColumnTitle(view) && view.order === "";
  navigate({ sort: column.title, order: isSortedUpwards ? "down" : "" }, { replaceHistory: true });
}

function sortedColumnTitle(view) {
  return view.sort || ID_COLUMN.title;
}

export function studentsInGrid() {
  return listedStudents;
}

/** The students that a view shows, in the order of the grid. */
function studentsInView(view) {
  const studentsInFilter = findFilter(view.filter)?.students ?? data.students;
  const students = studentsInFilter.filter((student) => matchesSearch(student, view.search));

  const sortedColumn = COLUMNS.find((column) => column.title === view.sort) ?? ID_COLUMN;
  const { sortKey } = sortedColumn;
  const direction = view.order === "down" ? -1 : 1;
  return students.sort((first, second) => direction * compareSortKeys(sortKey(first), sortKey(second)));
}

function compareSortKeys(first, second) {
  return typeof first === "number" ? first - second : NATURAL_ORDER.compare(first, second);
}

/** Redraws the rows and the controls for a view. */
export function drawGrid(view) {
  listedStudents = studentsInView(view);
  gridBody().replaceChildren();
  drawMoreRows();

  const narrowing = describeNarrowing(view);
  const counts = `${listedStudents.length} of ${data.students.length}`;
  byId("shown").textContent = narrowing ? `${counts}: ${narrowing}` : counts;
  byId("search").value = view.search;
  byId("clear").hidden = !narrowing;
  byId("failed").hidden = view.filter === failedFilter.key;

  const direction = view.order === "down" ? "descending" : "ascending";
  for (const heading of byId("students").tHead.rows[0].cells) {
    heading.ariaSort = heading.textContent === sortedColumnTitle(view) ? direction : "none";
  }
}

/** Says which filter and which search narrow the grid. The text is empty if everybody is shown. */
function describeNarrowing(view) {
  const phrases = [];
  if (view.filter) {
    // The address may have been typed, or copied from another report, so its filter may not exist.
    const filter = findFilter(view.filter);
    phrases.push(filter?.title ?? "the address names a group that this report lacks");
  }
  if (view.search) phrases.push(`found by “${view.search}”`);
  return phrases.join(", ");
}

export function drawMoreRows(rowCount = ROWS_AT_ONCE) {
  const body = gridBody();
  const drawnCount = body.rows.length;
  const nextStudents = listedStudents.slice(drawnCount, drawnCount + rowCount);
  body.append(...nextStudents.map(gridRow));
  byId("more").hidden = body.rows.length >= listedStudents.length;
}

export function drawnRowCount() {
  return gridBody().rows.length;
}

export function drawRowsUpTo(rowCount) {
  drawMoreRows(Math.max(0, rowCount - drawnRowCount()));
}

function gridRow(student) {
  const cells = COLUMNS.map((column) => gridCell(student, column));
  return element("tr", { onclick: (event) => openStudent(student, event) }, cells);
}

function gridCell(student, column) {
  const tagName = column === ID_COLUMN ? "th" : "td";
  const cell = element(tagName, { className: column.className }, column.content(student));
  // On a narrow screen, the style sheet shows this title inside the cell.
  cell.dataset.title = column.title;
  return cell;
}

/** Handles a click on a student's row. A click on the cell of a case opens that case too. */
function openStudent(student, event) {
  const isSelectingText = !getSelection().isCollapsed;
  // A plain click is one without a modifier key such as Ctrl.
  if (isPlainClick(event) && !isSelectingText) {
    navigate({ student: student.id, case: event.target.dataset.case });
  }
}

/** Moves the keyboard's focus to a student's row, and draws the rows down to it if necessary. */
export function focusRowOf(studentId) {
  const rowIndex = listedStudents.findIndex((student) => student.id === studentId);
  // If the student is not listed, the index is -1. Nothing is then drawn or focused.
  drawRowsUpTo(rowIndex + 1);
  gridBody().rows[rowIndex]?.querySelector("a").focus();
}

function gridBody() {
  return byId("students").tBodies[0];
}
