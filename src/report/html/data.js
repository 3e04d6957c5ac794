// Reads the results that are embedded in the page. `content.rs` writes them.
//
// A *student* is one submission's row of the results. A *program* is what a student handed in for one problem.
// A *lab* is an assignment with several problems, and there each of `student.problems` is a program.
// In any other assignment that list is empty, and the student's row itself has the fields of a program.

export const data = JSON.parse(document.getElementById("data").textContent);

// To save room, each row's verdicts arrive as one string, such as "AC WA AC".
for (const student of data.students) {
  for (const row of [student, ...student.problems]) {
    row.verdicts = row.verdicts.split(" ");
  }
}

/** The verdicts that a single case can get. The `letter` is shown in the small coloured cell of the case. */
export const CASE_VERDICTS = {
  AC: { letter: "", meaning: "passed" },
  PE: { letter: "P", meaning: "spacing or letter case" },
  WA: { letter: "W", meaning: "wrong answer" },
  RE: { letter: "R", meaning: "crashed" },
  TLE: { letter: "T", meaning: "time limit" },
  MLE: { letter: "M", meaning: "memory limit" },
  OLE: { letter: "O", meaning: "output limit" },
  SKIP: { letter: "–", meaning: "not run" },
  JE: { letter: "?", meaning: "could not be marked" },
};

/** All verdicts, including the two that only a whole program can get. */
export const VERDICTS = {
  ...CASE_VERDICTS,
  CE: { letter: "", meaning: "did not compile" },
  NS: { letter: "", meaning: "nothing to grade" },
};

/** The verdict of a case that has no result, as when the program did not compile. */
export const NO_VERDICT = "";

export function isFailure(verdict) {
  return verdict !== NO_VERDICT && verdict !== "AC";
}

export function programsOf(student) {
  return student.problems.length > 0 ? student.problems : [student];
}

/**
 * Groups the class into a Map from key to students. `keysOf` returns a list of keys for a student,
 * who joins the group of each key. An empty or undefined key is ignored.
 */
export function groupStudents(keysOf) {
  const groups = new Map();
  for (const student of data.students) {
    const distinctKeys = new Set(keysOf(student).filter(Boolean));
    for (const key of distinctKeys) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(student);
    }
  }
  return groups;
}

/** Students who handed in identical code have the same hash. */
export const studentsByCodeHash = groupStudents((student) => [student.code_hash]);

/** The other students who handed in exactly the same code. */
export function studentsIdenticalTo(student) {
  const group = studentsByCodeHash.get(student.code_hash) ?? [];
  return group.filter((classmate) => classmate !== student);
}

/** Says in a few words what went wrong in the program that gave a student their verdict. */
export function causeOfFailure(student) {
  return causeWithProblem(programsOf(student).find((program) => program.verdict === student.verdict) ?? student);
}

export function causeWithProblem(program) {
  const cause = causeInProgram(program);

  // In a lab, the cause is prefixed with the problem's name. Elsewhere a program has no such name.
  const problemName = program.problem;
  if (cause && problemName) return `${problemName}: ${cause}`;
  return cause;
}

/** A program's findings, apart from those that only say which line printed a wrong output. */
export function findingsOfFaults(program) {
  return (program.findings ?? []).filter((finding) => finding.kind !== "wrong-output");
}

/**
 * Gives the most telling cause that is known. That is the names of the typical mistakes that were recognised,
 * or else a finding (a source line at which the program goes wrong), or else the first failed case.
 */
function causeInProgram(program) {
  const mistakeNames = program.named;
  if (mistakeNames) return mistakeNames;

  const [finding] = findingsOfFaults(program);
  if (finding)
    return finding.cell ? `${finding.cause}, in ${finding.cell}` : `${finding.cause}, on line ${finding.line}`;

  return program.failure ? `${program.failure.case}: ${program.message}` : program.message;
}
