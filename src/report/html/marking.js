// Switches marking on, when `fleetgrade mark` serves the page. A student's page gets three columns: the results,
// the source and the marker's panel. This file lays them out, and connects the keyboard.

import {
  commentOnFault,
  finishAndMoveOn,
  showNextUnmarked,
  toggleChecked,
  toggleComment,
  undo,
  unusedFaults,
} from "./actions.js";
import { markBreakdown } from "./breakdown.js";
import { data, programsOf } from "./data.js";
import { openNewComment, openPoints, openSharedComment } from "./editor.js";
import { byId, element, faintText } from "./elements.js";
import { COMMENT_KEYS, panelContent } from "./panel.js";
import { fetchOthersChanges, saving, whenAllIsSaved } from "./saving.js";
import { cycleGroup, isSameLine, selection, selectStudent } from "./selection.js";
import { commentsWithoutLine, sourcesView } from "./source.js";
import { studentHeader } from "./student.js";

const LINES_IN_A_LEAP = 10;
const MILLISECONDS_BETWEEN_FETCHES = 4000;

/** After `e`, a comment's key edits that comment. */
let isChoosingCommentToEdit = false;

const KEY_ACTIONS = {
  Enter: finishAndMoveOn,
  "=": openPoints,
  c: openNewComment,
  u: undo,
  x: toggleChecked,
  m: showNextUnmarked,
  j: () => moveLine(1),
  k: () => moveLine(-1),
  ArrowDown: () => moveLine(1),
  ArrowUp: () => moveLine(-1),
  PageDown: () => moveLine(LINES_IN_A_LEAP),
  PageUp: () => moveLine(-LINES_IN_A_LEAP),
  Home: () => moveLine(-Infinity),
  e: () => {
    isChoosingCommentToEdit = true;
  },
  f: () => {
    const [fault] = unusedFaults(selection.student);
    if (fault) commentOnFault(fault);
  },
  g: () => {
    cycleGroup();
    drawPanel();
  },
};

export function setUpMarking() {
  document.body.classList.add("marking");
  document.body.prepend(element("div", { id: "progress", className: "screen", role: "status" }));
  drawProgress();
  addEventListener("keydown", handleMarkingKey);
  addEventListener("savingchange", drawProgress);
  addEventListener("markschange", redrawMarks);
  addEventListener("beforeunload", (event) => {
    if (saving.pendingCount > 0) event.preventDefault();
  });
  setInterval(() => document.hidden || fetchOthersChanges(), MILLISECONDS_BETWEEN_FETCHES);
}

/** Rearranges the page that `drawStudent` has drawn. */
export function drawMarkingView(student) {
  selectStudent(student);
  const cards = [...byId("student").querySelectorAll(":scope > .card")];
  const results = element("div", { id: "results" }, cards);
  const source = element("section", { id: "source", className: "card", onclick: commentOnClickedLine });
  const panel = element("aside", { id: "panel", className: "card screen" });
  byId("student").append(element("div", { id: "desk" }, results, source, panel));
  drawSource();
  drawPanel();
}

/** The class's page sums the marks up, so it is fetched anew if they have changed. */
export function leaveMarkingView() {
  selectStudent(null);
  whenAllIsSaved(() => {
    if (saving.hasChangedMarks && saving.failures.length === 0 && !selection.student) location.reload();
  });
}

function redrawMarks() {
  drawProgress();
  const { student } = selection;
  if (!student) return;
  byId("student").querySelector("header strong").replaceWith(studentHeader(student).lastChild);
  byId("results").querySelector(".reckoning").replaceWith(markBreakdown(student));
  drawSource();
  drawPanel();
}

function drawProgress() {
  const leftCount = data.students.filter((student) => student.isLeft).length;
  const meter = element("progress", { max: data.students.length, value: data.students.length - leftCount });
  const count = element("strong", { id: "left" }, leftCount > 0 ? `${leftCount} left to mark` : "Everybody is marked");
  const next = element(
    "button",
    { type: "button", onclick: showNextUnmarked },
    element("kbd", {}, "m"),
    "Next unmarked",
  );
  const marker = data.marking.marker && faintText(data.marking.marker);
  const state = element("span", { id: "saved", className: "faint" }, savingState());
  const bar = element("div", { className: "bar" }, meter, count, leftCount > 0 && next, marker, state);
  byId("progress").replaceChildren(bar, ...saving.failures.map(failureLine));
}

function savingState() {
  if (isChoosingCommentToEdit) return "Press the key of the comment to edit";
  if (saving.pendingCount > 0) return "Saving…";
  return saving.failures.length > 0 ? "Not all is saved" : "All is saved";
}

function failureLine(failure, index) {
  const dismiss = () => {
    saving.failures.splice(index, 1);
    drawProgress();
  };
  const button = element("button", { type: "button", onclick: dismiss }, "Dismiss");
  return element("p", { className: "failure WA", role: "alert" }, failure, " ", button);
}

function drawPanel() {
  byId("panel").replaceChildren(element("div", {}, panelContent(selection.student, drawPanel)));
}

function drawSource() {
  const { student } = selection;
  const programs = programsOf(student).filter((program) => program.sources.length > 0);
  const listings = programs.map((program) => sourcesView(student, program));
  const content = [
    commentsWithoutLine(student),
    listings.length > 0 ? listings : faintText("There is no source to show."),
  ];
  byId("source").replaceChildren(element("div", {}, content));
  highlightLine();
}

function sourceRows() {
  return [...byId("source").querySelectorAll(".listing tr")];
}

function lineOfRow(row) {
  const { problem, file } = row.closest("table").dataset;
  return { problem, file, line: row.rowIndex + 1 };
}

function selectedRow() {
  const { line } = selection;
  const tables = [...byId("source").querySelectorAll(".listing")];
  const table = line && tables.find(({ dataset }) => isSameLine({ ...dataset, line: line.line }, line));
  return table?.rows[line.line - 1];
}

function highlightLine() {
  byId("source").querySelector(".selected")?.classList.remove("selected");
  selectedRow()?.classList.add("selected");
}

/** Above the first line, no line is selected. */
function moveLine(distance) {
  const rows = sourceRows();
  const row = rows[Math.min(rows.indexOf(selectedRow()) + distance, rows.length - 1)];
  selection.line = row ? lineOfRow(row) : null;
  highlightLine();
  row?.scrollIntoView({ block: "nearest" });
}

function commentOnClickedLine(event) {
  const row = event.target.closest(".listing tr");
  if (!row || !getSelection().isCollapsed) return;
  selection.line = lineOfRow(row);
  highlightLine();
  openNewComment();
}

function handleMarkingKey(event) {
  const isTyping = event.target.closest("dialog, input");
  const isPressingControl = event.key === "Enter" && event.target.closest("a, button, summary");
  if (isTyping || isPressingControl || event.altKey || event.ctrlKey || event.metaKey || event.key === "Shift") return;
  const action = actionForKey(event.key);
  // A key that is held down must not mark one student after another.
  const mayRepeat = /^(j|k|Arrow.*|Page.*)$/.test(event.key);
  isChoosingCommentToEdit = false;
  if (action) {
    event.preventDefault();
    if (mayRepeat || !event.repeat) action();
  }
  drawProgress();
}

function actionForKey(key) {
  if (!selection.student) return key === "m" ? showNextUnmarked : null;
  const comment = data.marking.comments[COMMENT_KEYS.indexOf(key)];
  if (!comment) return isChoosingCommentToEdit ? null : KEY_ACTIONS[key];
  return isChoosingCommentToEdit ? () => openSharedComment(comment) : () => toggleComment(comment);
}
