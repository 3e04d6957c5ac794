// One student, alone on the page.

import { go, link } from "./address.js";
import { figure } from "./boards.js";
import { data, twins } from "./data.js";
import { block, byId, cell, element, faint, flags, line, mark, tag } from "./elements.js";
import { failedCasesView, smallestView } from "./failures.js";
import { studentsIn } from "./grid.js";
import { reckoningView } from "./reckoning.js";
import { findingsView, sourcesView } from "./source.js";

function adviceView(program) {
  const advice = program.mistakes.map((name) => element("p", {}, data.advice[name]));
  return element("div", { className: "advice" }, element("p", {}, element("strong", {}, program.named)), advice);
}

/** What one program did, whether it is the whole submission or one problem of a lab. */
function programView(student, program, view) {
  const hasRun = program.verdicts.some(Boolean);
  const showsBoards = program.final_boards && !program.failure && !program.problem;
  return [
    line("Written for", program.written_for),
    (program.doubts ?? []).map((doubt) =>
      element("p", { className: "concern" }, tag(doubt.kind, "JE"), `It ${doubt.message}`),
    ),
    program.named && adviceView(program),
    findingsView(program),
    !hasRun && (program.compiler_message ? block(program.compiler_message) : element("p", {}, program.message)),
    program.smallest && smallestView(program.smallest),
    failedCasesView(student, program, view.case),
    showsBoards && [element("h3", {}, `Final boards of ${data.cases[0].name}`), figure(program.final_boards)],
    sourcesView(program),
  ];
}

function remarksView(row) {
  return [line("Your comment", row.override?.comment), (row.notes ?? []).map((note) => line("Note", note))];
}

/** Going from student to student is one step in the history, so that Back leads to the class. */
function navigation(student, view) {
  const listed = studentsIn(view);
  const at = listed.indexOf(student);
  const step = (other, text, rel) =>
    other && at >= 0
      ? Object.assign(link({ student: other.id, case: "" }, text, { minor: true }), { rel })
      : faint(text);
  return element(
    "nav",
    { className: "bar screen" },
    link({ student: "", case: "" }, "← The class"),
    step(listed[at - 1], "Previous", "prev"),
    at >= 0 && faint(`${at + 1} of ${listed.length}`),
    step(listed[at + 1], "Next", "next"),
    element("button", { type: "button", onclick: () => print() }, "Print"),
  );
}

function heading(student) {
  const score = student.score === null ? "no mark" : `${mark(student.score)} of ${mark(student.max_score)}`;
  return element(
    "header",
    { className: "bar" },
    element("h1", { tabIndex: -1 }, student.label),
    student.name && element("span", {}, student.name),
    element("strong", {}, tag(student.verdict, student.verdict), score),
  );
}

export function drawStudent(student, view) {
  const others = (twins.get(student.code_hash) ?? []).filter((twin) => twin !== student);
  const twinLinks = others.map((twin) => [link({ student: twin.id, case: "" }, twin.label), " "]);
  const onclick = ({ target }) => target.dataset.case && go({ case: target.dataset.case }, { minor: true });
  const cells = student.verdicts.map((verdict, at) => cell(verdict, data.cases[at].name));
  const card = (...content) => element("section", { className: "card" }, content);
  const problemCard = (own) =>
    card(
      element("h2", {}, `${own.problem} `, tag(own.verdict, own.verdict)),
      reckoningView(own),
      remarksView(own),
      programView(student, own, view),
    );
  byId("student").replaceChildren(
    navigation(student, view),
    heading(student),
    card(
      reckoningView(student),
      element("p", { className: "cases", onclick }, cells),
      element("p", { className: "screen" }, flags(student)),
      others.length > 0 &&
        element("div", { className: "screen" }, line("Identical to (no test of copying)", twinLinks)),
      remarksView(student),
      student.problems.length === 0 && programView(student, student, view),
    ),
    ...student.problems.map(problemCard),
  );
}
