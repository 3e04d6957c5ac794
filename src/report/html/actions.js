// What a marker can do. Each action notes the selection at once, since the marker may move on before it is saved.

import { navigate } from "./address.js";
import { data } from "./data.js";
import { studentsInGrid } from "./grid.js";
import { save, saving } from "./saving.js";
import { faultsOf, isSameLine, selectedTargets, selection } from "./selection.js";

/** The students who were finished, and whose answer from the server is still to come. */
const studentsBeingFinished = new Set();

function reference(student) {
  return { id: student.id, code: student.code };
}

function attachRequests(commentId, targets) {
  return targets.map(({ student, line }) => ({
    do: "attach",
    student: reference(student),
    id: crypto.randomUUID(),
    comment: commentId,
    line,
  }));
}

/** The uses of a comment on the selected line, or anywhere if no line is selected. */
function usesOf(commentId, { student, line }) {
  const isThere = (use) => !line || (!use.outdated && isSameLine(use.place, line));
  return student.comments.filter((use) => use.comment_id === commentId && isThere(use));
}

/** Gives a known comment, or takes it away if the student has it. */
export function toggleComment(comment) {
  const targets = selectedTargets();
  save(selection.student, `“${comment.wording.text}”`, () => {
    if (usesOf(comment.id, targets[0]).length === 0) {
      const lacksIt = (target) => usesOf(comment.id, target).length === 0;
      return attachRequests(comment.id, targets.filter(lacksIt));
    }
    return targets.flatMap((target) =>
      usesOf(comment.id, target).map((use) => ({ do: "detach", student: reference(target.student), id: use.id })),
    );
  });
}

/** Gives a comment, which joins the list unless it is there already. */
export function addComment(wording) {
  const targets = selectedTargets();
  save(selection.student, `“${wording.text}”`, () => {
    const hasWording = (comment) => ["text", "part", "points"].every((key) => comment.wording[key] === wording[key]);
    const knownComment = data.marking.comments.find(hasWording);
    if (knownComment) return attachRequests(knownComment.id, targets);
    const id = crypto.randomUUID();
    return [{ do: "define", id, wording, was: null }, ...attachRequests(id, targets)];
  });
}

export function rewordComment(comment, wording) {
  save(selection.student, `“${wording.text}”`, () => [{ do: "define", id: comment.id, wording, was: comment.wording }]);
}

/** The student's findings and breaches that are not comments yet. */
export function unusedFaults(student) {
  const isUsed = (fault) =>
    student.comments.some((use) => use.text === fault.text && isSameLine(use.place, fault.line));
  return faultsOf(student).filter((fault) => !isUsed(fault));
}

export function commentOnFault(fault) {
  selection.line = fault.line;
  // A comment of these words may have been given points since it was first made.
  const knownComment = data.marking.comments.find((comment) => comment.wording.text === fault.text);
  addComment(knownComment?.wording ?? { text: fault.text, part: null, points: 0 });
}

/** `seenCells` and `typedCells` have a text for each column of `marks.csv`. */
export function editCells(seenCells, typedCells) {
  const { student } = selection;
  const columns = Object.keys(typedCells).filter((column) => typedCells[column] !== seenCells[column]);
  const description = columns.map((column) => `${column} “${typedCells[column]}”`).join(", ");
  const request = (column) => ({ column, was: seenCells[column], text: typedCells[column] });
  save(student, description, () =>
    columns.map((column) => ({ do: "cell", student: reference(student), ...request(column) })),
  );
}

export function toggleChecked() {
  const { student } = selection;
  const uncheck = { do: "cell", column: "checked", was: "yes", text: "" };
  save(student, "the check", () => [
    { ...(student.isChecked ? uncheck : { do: "check" }), student: reference(student) },
  ]);
}

/** Classmates are finished too only if their code is the same, since nobody has read the others'. */
export function finishAndMoveOn() {
  const { student, group } = selection;
  const students = group && !group.cause ? [student, ...group.classmates] : [student];
  for (const finished of students) studentsBeingFinished.add(finished);
  const makeRequests = () => students.map((finished) => ({ do: "finish", student: reference(finished) }));
  save(student, "the marks", makeRequests).then(() => {
    for (const finished of students) studentsBeingFinished.delete(finished);
  });
  showNextUnmarked();
}

export function showNextUnmarked() {
  const students = studentsInGrid();
  const position = students.indexOf(selection.student);
  for (let step = 1; step <= students.length; step += 1) {
    const candidate = students[(position + step) % students.length];
    if (candidate.isLeft && !studentsBeingFinished.has(candidate)) {
      showForMarking(candidate);
      return;
    }
  }
}

function showForMarking(student) {
  if (student === selection.student) return;
  navigate({ student: student.id, case: "" }, { replaceHistory: selection.student !== null });
}

export function undo() {
  const takeLastStep = () => {
    const step = saving.undoSteps.pop();
    if (step) showForMarking(step.student);
    return step?.requests ?? [];
  };
  save(selection.student, "the undoing", takeLastStep, { canBeUndone: false });
}
