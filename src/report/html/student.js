// Draws the page of one student.
//
// A *program* is the student's result on one problem. If the assignment has several problems, each of
// `student.problems` is a program and gets a card of its own. Otherwise `student` itself is the program.
// The *view* comes from the page's address, and names the case to unfold and how the class is listed.
// `viewLink` and `navigate` take the changes to make to the view, in which "" clears a field.
// An element with the CSS class "screen" is left off printouts.

import { navigate, viewLink } from "./address.js";
import { pictureView } from "./boards.js";
import { markBreakdown } from "./breakdown.js";
import { data, NO_VERDICT, studentsIdenticalTo } from "./data.js";
import { byId, codeBlock, element, faintText, labelledLine, verdictBadge, warningBadge } from "./elements.js";
import { failedCasesView, smallestInputView } from "./failures.js";
import { caseOfFilter } from "./filters.js";
import { formatScore } from "./format.js";
import { studentsInGrid } from "./grid.js";
import { caseCells, studentBadges } from "./indicators.js";
import { commentsWithoutLine, findingsView, sourcesView } from "./source.js";

export function drawStudent(student, view) {
  byId("student").replaceChildren(
    navigationBar(student),
    studentHeader(student),
    summaryCard(student, view),
    ...student.problems.map((program) => problemCard(student, program, view)),
  );
}

function navigationBar(student) {
  const classList = studentsInGrid();
  const position = classList.indexOf(student);
  // The address may name a student whom the view's filter or search leaves out.
  const isListed = position >= 0;
  const previousStudent = isListed ? classList[position - 1] : undefined;
  const nextStudent = isListed ? classList[position + 1] : undefined;

  return element(
    "nav",
    { className: "bar screen" },
    viewLink({ student: "", case: "" }, "← The class"),
    neighbourLink(previousStudent, "Previous", "prev"),
    isListed ? faintText(`${position + 1} of ${classList.length}`) : null,
    neighbourLink(nextStudent, "Next", "next"),
    element("button", { type: "button", onclick: () => window.print() }, "Print"),
  );
}

/** Links to the previous or the next student, if there is one. Keyboard shortcuts find the link by its `rel`. */
function neighbourLink(neighbour, text, rel) {
  if (!neighbour) return faintText(text);
  // Following the link adds nothing to the browser's history, so that Back still leads to the class.
  const link = viewLink({ student: neighbour.id, case: "" }, text, { replaceHistory: true });
  link.rel = rel;
  return link;
}

export function studentHeader(student) {
  const hasMark = student.score !== null;
  const mark = hasMark ? `${formatScore(student.score)} of ${formatScore(student.max_score)}` : "no mark";
  return element(
    "header",
    { className: "bar" },
    // A `tabIndex` of -1 lets a script move the focus to the heading.
    element("h1", { tabIndex: -1 }, student.label),
    student.name ? element("span", {}, student.name) : null,
    element("strong", {}, verdictBadge(student.verdict), mark),
  );
}

function summaryCard(student, view) {
  // With a single problem, `student.problems` is empty and `student` itself is the program.
  const hasSingleProblem = student.problems.length === 0;
  const onlyProgram = student;
  return element(
    "section",
    { className: "card" },
    markBreakdown(student),
    element("p", { className: "cases", onclick: openClickedCase }, caseCells(student)),
    element("p", { className: "screen" }, studentBadges(student)),
    identicalStudentsLine(student),
    commentAndNotes(student),
    !data.marking && commentsWithoutLine(student),
    hasSingleProblem ? programView(student, onlyProgram, view) : null,
  );
}

function openClickedCase(event) {
  const caseName = event.target.dataset.case;
  if (caseName) navigate({ case: caseName }, { replaceHistory: true });
}

/** Names the classmates with the same code. The class "screen" keeps their ids off the student's printout. */
function identicalStudentsLine(student) {
  const classmates = studentsIdenticalTo(student);
  if (classmates.length === 0) return null;
  const links = classmates.map((classmate) => [viewLink({ student: classmate.id, case: "" }, classmate.label), " "]);
  return element("div", { className: "screen" }, labelledLine("Identical to (no test of copying)", links));
}

function problemCard(student, program, view) {
  return element(
    "section",
    { className: "card" },
    element("h2", {}, `${program.problem} `, verdictBadge(program.verdict)),
    markBreakdown(program),
    commentAndNotes(program),
    programView(student, program, view),
  );
}

/** The teacher's comment and the grader's notes, on a student or on one of their programs. */
function commentAndNotes(studentOrProgram) {
  const comment = studentOrProgram.override?.comment;
  const notes = studentOrProgram.notes ?? [];
  return [labelledLine("Your comment", comment), notes.map((note) => labelledLine("Note", note))];
}

/** Shows what one program did, and why it failed. */
function programView(student, program, view) {
  // `written_for` names the variant of the problem that the program solves, if that is not the assigned variant.
  const content = [labelledLine("Written for", program.written_for)];
  // A doubt is a reason for the teacher to look at the mark. Its message starts with a verb.
  for (const doubt of program.doubts ?? []) {
    content.push(element("p", { className: "concern" }, warningBadge(doubt.kind), `It ${doubt.message}`));
  }
  for (const doubt of program.checked_doubts ?? []) {
    content.push(labelledLine("Checked by you", `It ${doubt.message}`));
  }
  // A finding is a source line at which the program goes wrong.
  content.push(mistakesBox(program), findingsView(program));
  content.push(labelledLine("Fails exactly when", program.fails_when?.property));

  const wasRun = program.verdicts.some((verdict) => verdict !== NO_VERDICT);
  if (!wasRun) content.push(whyNotRun(program));
  if (program.smallest) content.push(smallestInputView(program.smallest));
  content.push(failedCasesView(student, program, view.case || caseOfFilter(view.filter)));

  // In a board game, a program that passed has no failure to show. The page shows the final boards of the first
  // case instead. With several problems, `data.cases[0]` may be another problem's case, so no boards are shown.
  const isOnlyProblem = !program.problem;
  if (program.final_boards && !program.failure && isOnlyProblem) {
    content.push(element("h3", {}, `Final boards of ${data.cases[0].name}`), pictureView(program.final_boards));
  }
  // While marking, the source has a column of its own.
  if (!data.marking) content.push(sourcesView(student, program));
  return content;
}

/** Names the known mistakes that a program makes, with the advice for each. */
function mistakesBox(program) {
  // `named` is one text that lists the names of all the program's mistakes.
  const mistakeNames = program.named;
  if (!mistakeNames) return null;
  const title = element("p", {}, element("strong", {}, mistakeNames));
  const advice = program.mistakes.map((mistake) => element("p", {}, data.advice[mistake]));
  return element("div", { className: "advice" }, title, advice);
}

function whyNotRun(program) {
  return program.compiler_message ? codeBlock(program.compiler_message) : element("p", {}, program.message);
}
