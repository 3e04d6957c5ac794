// The badges and the cells that sum up a student, both in the class's table and on the student's page.

import { data, studentsIdenticalTo } from "./data.js";
import { badge, caseCell, warningBadge } from "./elements.js";
import { formatScore } from "./format.js";

/** A coloured cell for each of the assignment's cases. */
export function caseCells(student) {
  return student.verdicts.map((verdict, caseIndex) => caseCell(verdict, data.cases[caseIndex].name));
}

/** A badge for each thing that is unusual about a student's mark or code. */
export function studentBadges(student) {
  const badges = [];
  // A doubt is a reason for the teacher to look at the mark.
  if (student.doubts) badges.push(warningBadge("doubt"));

  // An override is a mark or a note that the teacher gave by hand. The student's total can have an override,
  // and so can each of their problems.
  const rows = [student, ...student.problems];
  if (rows.some((row) => row.checked_doubts)) badges.push(badge("checked"));
  const overrides = rows.map((row) => row.override).filter(Boolean);
  for (const description of describeOverrides(overrides)) badges.push(badge(description));

  if (student.late) {
    badges.push(badge(student.late_deduction ? `late −${formatScore(student.late_deduction)}` : "late"));
  }
  if (student.unmarked?.length > 0) badges.push(badge("to mark", "by-hand"));
  if (student.changed_since_marked) badges.push(warningBadge("changed since marked"));
  if (student.breaches.length > 0) badges.push(badge("rule broken"));
  if (studentsIdenticalTo(student).length > 0) badges.push(badge("identical"));
  if (student.verdicts.includes("SKIP")) badges.push(badge("cases skipped"));
  if (student.nondeterministic) badges.push(badge("not deterministic"));
  // A problem can have several editions, such as translations. This badge names the edition that gave the mark.
  if (student.edition) badges.push(badge(student.edition));
  return badges;
}

/** Names each thing that the teacher did. The teacher reads the report, so "your" means the teacher's. */
function describeOverrides(overrides) {
  const descriptions = [];
  if (overrides.some((override) => override.score !== null)) descriptions.push("your mark");
  if (overrides.some((override) => override.adjust)) descriptions.push("adjusted");
  if (overrides.some((override) => override.due)) descriptions.push("extension");
  if (overrides.some((override) => override.waive_late)) descriptions.push("lateness waived");
  if (overrides.some((override) => override.handed_in)) descriptions.push("time given");
  // A comment beside one of the above mostly gives its reason, and needs no badge of its own.
  if (descriptions.length === 0 && overrides.some((override) => override.comment)) descriptions.push("your comment");
  return descriptions;
}
