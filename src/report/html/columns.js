// Defines the columns of the class's table, which has a row for each student.
//
// Each column has a `title`, a CSS `className`, and two functions of a student: `sortKey` gives the
// number or the text to sort by, and `content` gives what the cell shows.

import { viewLink } from "./address.js";
import { causeOfFailure, data } from "./data.js";
import { element, verdictBadge } from "./elements.js";
import { formatScore, formatWinRates } from "./format.js";
import { caseCells, studentBadges } from "./indicators.js";

/** A missing score sorts below a zero. */
const SORT_KEY_OF_NO_SCORE = -1;

export const ID_COLUMN = {
  title: "Id",
  className: "id",
  sortKey: (student) => student.id,
  // A student's `label` is their id, shortened for display.
  content: (student) => viewLink({ student: student.id }, student.label),
};

const NAME_COLUMN = {
  title: "Name",
  className: "name",
  sortKey: (student) => student.name ?? "",
  content: (student) => student.name,
};

const MARK_COLUMN = {
  title: "Mark",
  className: "number mark",
  sortKey: (student) => student.score ?? SORT_KEY_OF_NO_SCORE,
  content: (student) => formatScore(student.score),
};

const VERDICT_COLUMN = {
  title: "Verdict",
  className: "verdict",
  sortKey: (student) => student.verdict,
  content: (student) => verdictBadge(student.verdict),
};

/** For a problem that is a game, this column shows how often the program beat each opponent. */
const WINS_COLUMN = {
  title: "Wins",
  className: "wins",
  sortKey: formatWinRates,
  content: formatWinRates,
};

const CAUSE_COLUMN = {
  title: "What went wrong",
  className: "cause",
  sortKey: causeOfFailure,
  content: (student) => {
    const cause = causeOfFailure(student);
    return element("div", { title: cause }, studentBadges(student), cause);
  },
};

const CASES_COLUMN = {
  title: "Cases",
  className: "cases",
  // `passed` is the number of cases that the student passed.
  sortKey: (student) => student.passed,
  content: caseCells,
};

/** The column with the scores for one problem, in an assignment of several problems. */
function problemColumn(problemName) {
  return {
    title: problemName,
    className: "number part",
    sortKey: (student) => scoreOnProblem(student, problemName) ?? SORT_KEY_OF_NO_SCORE,
    content: (student) => formatScore(scoreOnProblem(student, problemName)),
  };
}

function scoreOnProblem(student, problemName) {
  const result = student.problems.find((row) => row.problem === problemName);
  return result?.score ?? null;
}

/** Lists the columns from left to right. A column that would be empty is left out. */
function chooseColumns() {
  const columns = [ID_COLUMN];
  if (data.students.some((student) => student.name)) columns.push(NAME_COLUMN);
  columns.push(MARK_COLUMN, VERDICT_COLUMN, ...data.problems.map(problemColumn));
  if (data.students.some((student) => student.wins)) columns.push(WINS_COLUMN);
  columns.push(CAUSE_COLUMN, CASES_COLUMN);
  return columns;
}

export const COLUMNS = chooseColumns();
