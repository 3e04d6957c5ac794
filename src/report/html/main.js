// Starts the page, and redraws it whenever the view changes.
//
// The *view* is kept in the page's address. It names either one student to show, or a way to filter, search
// and sort the grid, which is the table of the whole class.

import { currentView, navigate } from "./address.js";
import { data } from "./data.js";
import { byId } from "./elements.js";
import { drawGrid, drawMoreRows, drawnRowCount, drawRowsUpTo, focusRowOf, setUpGrid } from "./grid.js";
import { drawMarkingView, leaveMarkingView, setUpMarking } from "./marking.js";
import { drawOverview } from "./overview.js";
import { drawStudent } from "./student.js";

/** The parts of the view that decide which rows the grid has, and their order. */
const GRID_KEYS = ["filter", "search", "sort", "order"];

const MAX_PRINTED_CASES = 3;

/** The view that was drawn last. It is empty until the page has been drawn once. */
let previousView = {};

/**
 * Draws the current view. `allowsScrolling` says whether the page is allowed to scroll to the grid. It is false after
 * Back or a reload, because the browser then restores the scroll position itself.
 */
function showCurrentView({ allowsScrolling }) {
  const view = currentView();
  const hasGridChanged = GRID_KEYS.some((key) => view[key] !== previousView[key]);
  if (hasGridChanged) drawGrid(view);

  const student = data.students.find((candidate) => candidate.id === view.student);
  const reportTitle = byId("title").textContent;
  if (student) {
    showStudent(student, view);
    // The label is the student's id in a form that is safe to show.
    document.title = student.label ? `${student.label} · ${reportTitle}` : reportTitle;
  } else {
    showClass(view, allowsScrolling);
    document.title = reportTitle;
  }
  previousView = view;
}

function showStudent(student, view) {
  byId("class").hidden = true;
  byId("student").hidden = false;
  drawStudent(student, view);
  if (data.marking) drawMarkingView(student);
  scrollTo(0, 0);

  // The view can also name one of the student's cases. The page then jumps to that case.
  const caseSections = [...document.querySelectorAll("details.case")];
  const requestedSection = caseSections.find((section) => section.dataset.case === view.case);
  if (requestedSection) {
    requestedSection.querySelector("summary").focus({ preventScroll: true });
    requestedSection.scrollIntoView();
  } else {
    byId("student").querySelector("h1").focus({ preventScroll: true });
  }
}

function showClass(view, allowsScrolling) {
  byId("class").hidden = false;
  byId("student").hidden = true;
  byId("student").replaceChildren();
  if (data.marking) leaveMarkingView();
  // If the view names a student although the class is being shown, that student was not found.
  const notFoundMessage = byId("lost");
  notFoundMessage.textContent = view.student ? `This report has no student ${view.student}.` : "";

  const hasNewFilter = view.filter !== "" && view.filter !== previousView.filter;
  if (previousView.student) {
    // The reader has come back from a student's page, and continues at that student's row.
    focusRowOf(previousView.student);
  } else if (hasNewFilter && allowsScrolling) {
    const gridSection = byId("roll");
    gridSection.scrollIntoView();
    const clearFilterLink = byId("clear");
    clearFilterLink.focus({ preventScroll: true });
  }
}

/** On a student's page, Escape returns to the class, and P and N go to the previous and the next student. */
function handleShortcut(event) {
  if (byId("student").hidden || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.target.closest("dialog")) return;
  if (event.key === "Escape") navigate({ student: "", case: "" });
  if (event.key === "p") document.querySelector("a[rel=prev]")?.click();
  if (event.key === "n") document.querySelector("a[rel=next]")?.click();
}

/**
 * Draws every row and opens the folded sections for the printer. They close again afterwards. A long list of failed
 * cases would fill many pages, so the later ones keep only their titles.
 */
function unfoldForPrint() {
  if (!byId("class").hidden) drawMoreRows(Infinity);

  const laterCases = [...document.querySelectorAll("details.case")].slice(MAX_PRINTED_CASES);
  const allFoldedSections = [...document.querySelectorAll("details:not([open])")];
  const foldedSections = allFoldedSections.filter((section) => !laterCases.includes(section));
  for (const section of foldedSections) section.open = true;

  const foldAgain = () => {
    for (const section of foldedSections) section.open = false;
  };
  addEventListener("afterprint", foldAgain, { once: true });
}

/** After a reload the grid has only its first rows, so the browser could not scroll back to a later one. */
function restorePlace() {
  const place = history.state;
  if (!place || byId("class").hidden) return;
  drawRowsUpTo(place.rowCount);
  scrollTo(0, place.scrollY);
}

function rememberPlace() {
  if (!byId("class").hidden) history.replaceState({ rowCount: drawnRowCount(), scrollY }, "");
}

drawOverview();
setUpGrid();
if (data.marking) setUpMarking();
showCurrentView({ allowsScrolling: false });
restorePlace();
// The browser sends "popstate" after Back or Forward. Our own `navigate` sends "viewchange".
addEventListener("popstate", () => showCurrentView({ allowsScrolling: false }));
addEventListener("viewchange", () => showCurrentView({ allowsScrolling: true }));
addEventListener("scrollend", rememberPlace);
addEventListener("beforeunload", rememberPlace);
addEventListener("keydown", handleShortcut);
addEventListener("beforeprint", unfoldForPrint);
