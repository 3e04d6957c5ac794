// The results, as the other files use them.

export const data = JSON.parse(document.getElementById("data").textContent);

/** The letter of each in the grid, and its meaning. */
export const VERDICTS = {
  AC: ["", "passed"],
  PE: ["P", "spacing or letter case"],
  WA: ["W", "wrong answer"],
  RE: ["R", "crashed"],
  TLE: ["T", "time limit"],
  MLE: ["M", "memory limit"],
  OLE: ["O", "output limit"],
  SKIP: ["–", "not run"],
  JE: ["?", "could not be marked"],
  CE: ["", "did not compile"],
  NS: ["", "nothing to grade"],
};

/** An item is in the group of each of its keys, and in none for an empty one. */
export function groupBy(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of new Set([keysOf(item)].flat().filter(Boolean))) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}

export const twins = groupBy(data.students, (student) => student.code_hash);

export const isFailure = (verdict) => !["", "AC"].includes(verdict);

/** A lab's problems, or else the submission itself. */
export const programsOf = (student) => (student.problems.length ? student.problems : [student]);

export function cause(student) {
  const program = programsOf(student).find((own) => own.verdict === student.verdict) ?? student;
  const finding = program.findings?.[0];
  const failure = program.failure ? `${program.failure.case}: ${program.message}` : program.message;
  const what = program.named || (finding ? `${finding.cause}, on line ${finding.line}` : failure);
  return what && program.problem ? `${program.problem}: ${what}` : what;
}

for (const row of data.students.flatMap((student) => [student, ...student.problems])) {
  row.verdicts = row.verdicts.split(" ");
}
