// What the marker's next action is about: a student, perhaps a line of their source, and perhaps a *group* of
// classmates who have the same code or the same finding.

import { groupStudents, programsOf } from "./data.js";

export const selection = { student: null, line: null, group: null };

// The two maps take a moment in a large class, and only marking needs them.
let studentsByCode;
let studentsByCause;

export function selectStudent(student) {
  Object.assign(selection, { student, line: null, group: null });
}

export function isSameLine(first, second) {
  return first?.problem === second?.problem && first?.file === second?.file && first?.line === second?.line;
}

/** A student's findings and breaches, each with its `line` and its `text`. */
export function faultsOf(student) {
  return programsOf(student).flatMap((program) =>
    [...program.breaches, ...(program.findings ?? [])].map((fault) => ({
      line: hasLine(program, fault) ? { problem: program.problem ?? "", file: fault.file, line: fault.line } : null,
      text: fault.message,
      // Nearly every wrong answer has the finding `wrong-output`, so that one makes no group.
      cause: fault.cause && fault.kind !== "wrong-output" && [program.problem, fault.cause].filter(Boolean).join(": "),
    })),
  );
}

/** A required construct that is missing has no line, and a long file is kept only in part. */
function hasLine(program, fault) {
  const source = program.sources.find((candidate) => candidate.name === fault.file);
  return fault.line > 0 && fault.line <= source?.text.split("\n").length;
}

/** The groups that a student is in. Each has a `title`, the `classmates`, and a `cause` unless the code is the same. */
export function groupsOf(student) {
  studentsByCode ??= groupStudents((classmate) => [filesOf(classmate).length > 0 && classmate.code]);
  studentsByCause ??= groupStudents((classmate) => faultsOf(classmate).map((fault) => fault.cause));

  const groups = [{ title: "Same code", students: studentsByCode.get(student.code) }];
  for (const cause of new Set(faultsOf(student).map((fault) => fault.cause))) {
    groups.push({ title: `Also ${cause}`, cause, students: studentsByCause.get(cause) });
  }
  for (const group of groups) group.classmates = (group.students ?? []).filter((classmate) => classmate !== student);
  return groups.filter((group) => group.classmates.length > 0);
}

/** Selects the next group, and none after the last. */
export function cycleGroup() {
  const groups = groupsOf(selection.student);
  selection.group = groups[groups.findIndex((group) => group.title === selection.group?.title) + 1] ?? null;
}

/** Each student whom a comment would reach, with the line that it would get in their source. */
export function selectedTargets() {
  const { student, line, group } = selection;
  const classmates = group?.classmates ?? [];
  return [{ student, line }, ...classmates.map((classmate) => ({ student: classmate, line: lineIn(classmate) }))];
}

/** Other code has a counterpart only of the line of the shared finding. */
function lineIn(classmate) {
  const { student, line, group } = selection;
  if (!group.cause) {
    // The same code may be in a file of another name.
    const index = filesOf(student).findIndex((file) => isSameLine({ ...file, line: line?.line }, line));
    return line && { ...filesOf(classmate)[index], line: line.line };
  }
  const lineOfFinding = (owner) => faultsOf(owner).find((fault) => fault.cause === group.cause).line;
  return line && isSameLine(line, lineOfFinding(student)) ? lineOfFinding(classmate) : null;
}

function filesOf(student) {
  return programsOf(student).flatMap((program) =>
    program.sources.map((source) => ({ problem: program.problem ?? "", file: source.name })),
  );
}
