// Defines the filters. A *filter* is a group of students that the class's table can be narrowed to.
//
// Each filter has a `key` that names it in the page's address, a `title`, and its list of `students`.
// A *program* is a student's result on one problem. A *finding* is a source line at which a program goes wrong.
// The verdict "AC" is a pass, and "JE" means that the grader failed to judge the program.

import {
  causeWithProblem,
  data,
  findingsOfFaults,
  groupStudents,
  isFailure,
  NO_VERDICT,
  programsOf,
  studentsByCodeHash,
  VERDICTS,
} from "./data.js";
import { formatScore, roundDown } from "./format.js";

const CASE_KEY_PREFIX = "case:";

const filtersByKey = new Map();

export function findFilter(key) {
  return filtersByKey.get(key);
}

/** The case that a filter's students all failed, or "" if it is another kind of filter. */
export function caseOfFilter(key) {
  return key.startsWith(CASE_KEY_PREFIX) ? key.slice(CASE_KEY_PREFIX.length) : "";
}

/** Makes a filter, and records it so that `findFilter` knows it. */
function defineFilter(key, title, students) {
  const filter = { key, title, students };
  filtersByKey.set(key, filter);
  return filter;
}

function largestFirst(filters) {
  return filters.sort((first, second) => second.students.length - first.students.length);
}

/** A filter for each known mistake. A student with two mistakes is in both filters. */
function defineMistakeFilters() {
  const groups = groupStudents((student) => student.mistakes);
  return [...groups].map(([mistake, students]) => defineFilter(`mistake:${mistake}`, mistake, students));
}

/** A filter for each cause that was found at a source line, such as "divided by zero". */
function defineFindingFilters() {
  const findingsOf = (student) => programsOf(student).flatMap(findingsOfFaults);
  const groups = groupStudents((student) => findingsOf(student).map((finding) => finding.cause));
  return [...groups].map(([cause, students]) => defineFilter(`finding:${cause}`, cause, students));
}

/** A filter for each shape of wrong output, such as "left out lines". */
function defineShapeFilters() {
  const groups = groupStudents((student) => programsOf(student).flatMap((program) => program.shapes));
  return [...groups].map(([shape, students]) => defineFilter(`shape:${shape}`, shape, students));
}

/** A student's failing programs for which neither a known mistake nor a faulty source line was found. */
function unexplainedPrograms(student) {
  return programsOf(student).filter(
    (program) => program.verdict !== "AC" && program.mistakes.length === 0 && findingsOfFaults(program).length === 0,
  );
}

/** A filter for each verdict among the unexplained programs that have no shape either. */
function defineVerdictFilters() {
  const shapeless = (student) => unexplainedPrograms(student).filter((program) => program.shapes.length === 0);
  const groups = groupStudents((student) => shapeless(student).map((program) => program.verdict));
  const filters = [];
  for (const [verdict, students] of groups) {
    const { meaning } = VERDICTS[verdict];
    // "Did not compile", "nothing to grade" and "could not be marked" are explanations in themselves.
    const explainsItself = ["CE", "NS", "JE"].includes(verdict);
    const title = explainsItself ? meaning : `${meaning}, with no named cause`;
    filters.push(defineFilter(`verdict:${verdict}`, title, students));
  }
  return filters;
}

/** A filter for each group of unexplained programs that fail in the same way, and so share a `behaviour` hash. */
function defineAlikeFilters() {
  // Programs for different problems may have the same hash, as when each times out on every case.
  const keyOf = (program) => program.behaviour && [program.behaviour, program.problem].filter(Boolean).join(":");
  const groups = groupStudents((student) => unexplainedPrograms(student).map(keyOf));
  const filters = [];
  for (const [behaviour, students] of groups) {
    const example = students[0];
    // The title names one student of the group as an example, and says why that student failed.
    const examplesProgram = programsOf(example).find((program) => keyOf(program) === behaviour);
    const title = `fail alike, as ${example.label}: ${causeWithProblem(examplesProgram)}`;
    filters.push(defineFilter(`alike:${behaviour}`, title, students));
  }
  return filters.filter((filter) => filter.students.length > 1);
}

/** A filter for each group of students who handed in identical code. */
function defineIdenticalFilters() {
  const filters = [];
  for (const [hash, students] of studentsByCodeHash) {
    if (students.length > 1) {
      filters.push(defineFilter(`identical:${hash}`, `identical to ${students[0].label}`, students));
    }
  }
  return filters;
}

/** The filter of the students who have this doubt. A doubt is a reason for the teacher to look at a mark. */
function defineDoubtFilter({ kind, message }) {
  const isSameDoubt = (doubt) => doubt.kind === kind && doubt.message === message;
  const students = data.students.filter((student) => student.doubts?.some(isSameDoubt));
  // The kind is not a unique key, because two doubts of one kind may have different messages. A message is too
  // long for the address, so the key has the first student and the size of the group instead.
  const key = `doubt:${kind}:${students[0].id}:${students.length}`;
  const filter = defineFilter(key, `the doubt ${kind}`, students);
  return { ...filter, kind, message };
}

/** The filter of the students who failed one case. Its `passRate` counts only the students who ran the case. */
function defineCaseFilter(caseName, caseIndex) {
  const verdictOf = (student) => student.verdicts[caseIndex];
  const notRunVerdicts = [NO_VERDICT, "SKIP", "JE"];
  const studentsWhoRan = data.students.filter((student) => !notRunVerdicts.includes(verdictOf(student)));
  const studentsWhoFailed = studentsWhoRan.filter((student) => isFailure(verdictOf(student)));

  const passRate = studentsWhoRan.length > 0 ? 1 - studentsWhoFailed.length / studentsWhoRan.length : 0;
  const filter = defineFilter(CASE_KEY_PREFIX + caseName, `failing ${caseName}`, studentsWhoFailed);
  return { ...filter, caseName, passRate };
}

/** A filter for each bar of the histogram of marks. Out of 100, the bars are "0+", "10+", ... "90+" and "100". */
function defineMarkFilters() {
  const filters = [];
  for (let tenths = 0; tenths <= 10; tenths++) {
    const lowestScore = formatScore((tenths * data.settings.max_score) / 10);
    const label = tenths < 10 ? `${lowestScore}+` : lowestScore;
    const students = data.students.filter((student) => wholeTenthsEarned(student) === tenths);
    const filter = defineFilter(`marks:${tenths}`, `marks of ${label}`, students);
    filters.push({ ...filter, label });
  }
  return filters;
}

/** Says which bar a student is in: 79 out of 100 is 7 whole tenths. */
function wholeTenthsEarned(student) {
  if (student.score === null) return null;
  return roundDown((10 * student.score) / student.max_score);
}

/** The filters that are listed under "What went wrong", in their order there. */
export const causeFilters = [
  ...largestFirst([...defineMistakeFilters(), ...defineFindingFilters(), ...defineShapeFilters()]),
  ...largestFirst(defineVerdictFilters()),
  ...largestFirst(defineAlikeFilters()),
  ...defineIdenticalFilters(),
];
export const doubtFilters = data.doubts.map(defineDoubtFilter);
export const caseFilters = data.cases.map((testCase, caseIndex) => defineCaseFilter(testCase.name, caseIndex));
export const markFilters = defineMarkFilters();

const unmarkedStudents = data.students.filter((student) => student.score === null);
export const unmarkedFilter = defineFilter("unmarked", "without a mark", unmarkedStudents);

const failingStudents = data.students.filter((student) => student.verdict !== "AC");
export const failedFilter = defineFilter("failed", "not fully right", failingStudents);
