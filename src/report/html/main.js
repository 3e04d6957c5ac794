// Shows the view that the address names.

import { currentView, go } from "./address.js";
import { data } from "./data.js";
import { byId } from "./elements.js";
import { drawGrid, drawMoreRows, focusRowOf, setUpGrid } from "./grid.js";
import { drawOverview } from "./overview.js";
import { drawStudent } from "./student.js";

let before = null;
let classScroll = 0;

function showStudent(student, view) {
  if (!before?.student) classScroll = scrollY;
  byId("class").hidden = true;
  byId("student").hidden = false;
  drawStudent(student, view);
  const opened = [...document.querySelectorAll("details.case")].find((own) => own.dataset.case === view.case);
  scrollTo(0, 0);
  (opened?.firstChild ?? byId("student").querySelector("h1")).focus({ preventScroll: true });
  opened?.scrollIntoView();
}

function showClass(view) {
  byId("class").hidden = false;
  byId("student").hidden = true;
  byId("student").replaceChildren();
  if (before?.student) {
    scrollTo(0, classScroll);
    focusRowOf(before.student);
  } else if (view.filter && view.filter !== before?.filter) {
    byId("roll").scrollIntoView();
    byId("clear").focus({ preventScroll: true });
  }
}

function show() {
  const view = currentView();
  const student = data.students.find((own) => own.id === view.student);
  if (["filter", "search", "sort", "order"].some((key) => view[key] !== before?.[key])) drawGrid(view);
  if (student) showStudent(student, view);
  else showClass(view);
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

history.scrollRestoration = "manual";
drawOverview();
setUpGrid();
show();
addEventListener("popstate", show);
addEventListener("viewchange", show);
addEventListener("keydown", onKey);
addEventListener("beforeprint", unfoldForPrint);
