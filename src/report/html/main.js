// Shows the view that the address names.

import { currentView, go } from "./address.js";
import { data } from "./data.js";
import { byId } from "./elements.js";
import { drawGrid, drawMoreRows, focusRowOf, setUpGrid } from "./grid.js";
import { drawOverview } from "./overview.js";
import { drawStudent } from "./student.js";

let before = null;

function showStudent(student, view) {
  byId("class").hidden = true;
  byId("student").hidden = false;
  drawStudent(student, view);
  const opened = [...document.querySelectorAll("details.case")].find((own) => own.dataset.case === view.case);
  scrollTo(0, 0);
  (opened?.firstChild ?? byId("student").querySelector("h1")).focus({ preventScroll: true });
  opened?.scrollIntoView();
}

function showClass(view, isNew) {
  byId("class").hidden = false;
  byId("student").hidden = true;
  byId("student").replaceChildren();
  byId("lost").textContent = view.student && `This report has no student ${view.student}.`;
  if (before?.student) {
    focusRowOf(before.student);
  } else if (isNew && view.filter && view.filter !== before?.filter) {
    byId("roll").scrollIntoView();
    byId("clear").focus({ preventScroll: true });
  }
}

/** Back and reload leave the scrolling to the browser. */
function show(event) {
  const view = currentView();
  const student = data.students.find((own) => own.id === view.student);
  if (["filter", "search", "sort", "order"].some((key) => view[key] !== before?.[key])) drawGrid(view);
  if (student) showStudent(student, view);
  else showClass(view, event?.type === "viewchange");
  document.title = [student?.label, byId("title").textContent].filter(Boolean).join(" · ");
  before = view;
}

function onKey(event) {
  if (byId("student").hidden || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") go({ student: "", case: "" });
  const rel = { p: "prev", n: "next" }[event.key];
  if (rel) document.querySelector(`a[rel=${rel}]`)?.click();
}

/** Paper has every row, and nothing folded. */
function unfoldForPrint() {
  if (!byId("class").hidden) drawMoreRows(Infinity);
  const closed = document.querySelectorAll("details:not([open])");
  const setOpen = (open) => {
    for (const own of closed) own.open = open;
  };
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
}

drawOverview();
setUpGrid();
show();
addEventListener("popstate", show);
addEventListener("viewchange", show);
addEventListener("keydown", onKey);
addEventListener("beforeprint", unfoldForPrint);
