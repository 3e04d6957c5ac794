// Draws the summaries around the class's table: the header, the warnings, the statistics of the marks,
// the causes of failure and the pass rate of each case.
//
// Most lines are links to a *filter*, which is a group of students that the table can be narrowed to.

import { viewLink } from "./address.js";
import { data } from "./data.js";
import { byId, collapsible, element, faintText, warningBadge } from "./elements.js";
import { caseFilters, causeFilters, doubtFilters, markFilters, unmarkedFilter } from "./filters.js";
import { formatCount, formatScore, roundDown } from "./format.js";

const MAX_UNFOLDED_CAUSES = 8;
const MAX_LISTED_STUDENTS = 12;
const TALLEST_BAR_PIXELS = 110;

export function drawOverview() {
  drawHeader();
  drawConcerns();
  drawStatistics();
  drawHistogram();
  drawCauses();
  drawPassRates();
}

function drawHeader() {
  const { settings } = data;
  const conditions = [formatCount(data.cases.length, "case")];
  // `data.problems` is empty if the assignment is a single problem. The header then shows that problem's limits.
  if (data.problems.length > 0) {
    conditions.push(formatCount(data.problems.length, "problem"));
  } else {
    conditions.push(`${settings.time_limit} s`, `${settings.memory_limit} MiB`, `judged by ${settings.compare}`);
  }
  if (settings.due) conditions.push(`due ${settings.due}`);
  if (settings.zone) conditions.push(`times in ${settings.zone}`);
  if (settings.grace) conditions.push(`${settings.grace} min of grace`);
  if (settings.late_penalty) conditions.push(`late penalty ${settings.late_penalty}%`);
  if (settings.late_per_day) conditions.push(`${settings.late_per_day}% for each day late`);
  conditions.push(describeSandbox(data.confinement));

  byId("title").textContent = data.problem ? `Marks for ${data.problem}` : "Marks";
  byId("conditions").textContent = conditions.join(" · ");
}

/** Says how well the programs were confined. A guard is one protection, such as the ban on the network. */
function describeSandbox(confinement) {
  if (confinement.sandbox === "off") return "not confined";
  // A guard has no `mechanism` if the machine had no means to enforce it.
  const missingGuards = confinement.guards.filter((guard) => !guard.mechanism).map((guard) => guard.name);
  return missingGuards.length > 0 ? `no guard on ${missingGuards.join(", ")}` : "fully confined";
}

/** Lists what the teacher should look at before publishing the marks. */
function drawConcerns() {
  const concerns = [];
  if (!data.complete) {
    concerns.push("Grading was interrupted, so some students are missing.");
  }
  // A warning names those who only wait for a marker.
  if (unmarkedFilter.students.some((student) => student.computed_score === null)) {
    concerns.push(concernAboutStudents(unmarkedFilter, "no mark", "got no mark."));
  }
  // A doubt is a reason for the teacher to check a mark. Each of these filters has the students with one doubt.
  for (const filter of doubtFilters) {
    concerns.push(concernAboutStudents(filter, filter.kind, filter.message));
  }
  concerns.push(...data.warnings);

  for (const concern of concerns) {
    byId("concerns").append(element("p", { className: "concern" }, concern));
  }
  if (doubtFilters.length > 0) byId("concerns").append(element("p", {}, data.howToSettleDoubts));
  byId("concerns").hidden = concerns.length === 0;
}

/**
 * Makes a line such as "[no mark] 2 submissions got no mark. s01 s07". Each name is a link that opens the student,
 * applies the filter and clears the search box.
 */
function concernAboutStudents(filter, badgeText, message) {
  const submissionsLink = filterLink(filter, formatCount(filter.students.length, "submission"));
  const content = [warningBadge(badgeText), submissionsLink, ` ${message} `];
  for (const student of filter.students.slice(0, MAX_LISTED_STUDENTS)) {
    content.push(viewLink({ student: student.id, filter: filter.key, search: "" }, student.label), " ");
  }

  const unlistedCount = filter.students.length - MAX_LISTED_STUDENTS;
  if (unlistedCount > 0) content.push(filterLink(filter, `and ${unlistedCount} more`));
  return content;
}

function drawStatistics() {
  const scores = data.students.map((student) => student.score).filter((score) => score !== null);
  scores.sort((first, second) => first - second);

  const statistics = {
    Students: data.students.length,
    "Fully right": data.students.filter((student) => student.verdict === "AC").length,
    Mean: formatScore(mean(scores)),
    Median: formatScore(median(scores)),
    "Without a mark": unmarkedFilter.students.length,
  };
  for (const [name, value] of Object.entries(statistics)) {
    byId("figures").append(element("div", {}, element("dt", {}, name), element("dd", {}, value)));
  }
}

function mean(numbers) {
  if (numbers.length === 0) return null;
  return numbers.reduce((sum, number) => sum + number) / numbers.length;
}

function median(sortedNumbers) {
  if (sortedNumbers.length === 0) return null;
  // With an even count, `middle` lies between two indices. With an odd count, floor and ceil give the same index.
  const middle = (sortedNumbers.length - 1) / 2;
  return (sortedNumbers[Math.floor(middle)] + sortedNumbers[Math.ceil(middle)]) / 2;
}

function drawHistogram() {
  // Each of these filters has the students whose marks lie in one range, and becomes one bar.
  const largestCount = largestStudentCount(markFilters);
  for (const filter of markFilters) {
    const studentCount = filter.students.length;
    const heightInPixels = (TALLEST_BAR_PIXELS * studentCount) / largestCount;
    const bar = colouredBar({ height: `${heightInPixels}px` });
    const countLabel = studentCount > 0 ? studentCount : "";

    const column = filterLink(filter, [faintText(countLabel), bar, faintText(filter.label)]);
    column.ariaLabel = `${formatCount(studentCount, "mark")} of ${filter.label}`;
    byId("distribution").append(column);
  }
}

function drawCauses() {
  const largestCount = largestStudentCount(causeFilters);
  const rows = causeFilters.map((filter) => {
    const studentCount = filter.students.length;
    return meterRow(filter, filter.title, studentCount / largestCount, studentCount);
  });
  const unfoldedRows = rows.slice(0, MAX_UNFOLDED_CAUSES);
  const foldedRows = rows.slice(MAX_UNFOLDED_CAUSES);

  const content = [rows.length > 0 ? meterList(unfoldedRows) : faintText("Nothing: every submission passes.")];
  if (foldedRows.length > 0) {
    content.push(collapsible({}, `${foldedRows.length} more`, meterList(foldedRows)));
  }
  // Students who submitted identical programs also form a group, which must not be read as a charge of copying.
  const hasGroupOfIdenticalPrograms = causeFilters.some((filter) => filter.key.startsWith("identical:"));
  if (hasGroupOfIdenticalPrograms) {
    const caveat = "“Identical” compares the graded programs alone, and is no test of copying.";
    content.push(element("p", {}, faintText(caveat)));
  }
  byId("groups").append(element("div", {}, content));
}

function drawPassRates() {
  const leastPassedFirst = [...caseFilters].sort((first, second) => first.passRate - second.passRate);
  for (const filter of leastPassedFirst) {
    const percentage = `${roundDown(100 * filter.passRate)}%`;
    byId("rates").append(meterRow(filter, filter.caseName, filter.passRate, percentage));
  }
}

/** The size of the largest of the filters. It is at least 1, so that it is safe to divide by. */
function largestStudentCount(filters) {
  return Math.max(1, ...filters.map((filter) => filter.students.length));
}

function meterList(rows) {
  return element("ul", { className: "meters" }, rows);
}

/** Makes a row with a link to a filter, a bar that is filled to `share` (from 0 to 1), and a value. */
function meterRow(filter, label, share, value) {
  const meter = element("span", { className: "meter" }, colouredBar({ width: `${100 * share}%` }));
  return element("li", { title: label }, filterLink(filter, label), meter, element("span", {}, value));
}

/** Makes the bar of a meter or of the histogram. `size` is a style, such as `{ width: "40%" }`. */
function colouredBar(size) {
  const bar = element("i", {});
  Object.assign(bar.style, size);
  return bar;
}

function filterLink(filter, content) {
  return viewLink({ filter: filter.key, search: "" }, content);
}
