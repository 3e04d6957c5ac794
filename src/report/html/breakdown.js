// Shows how a mark came about, as a table with one step on each line.
//
// A *row* is the result of a student, or of one of their problems. Its *override* is what the teacher has
// decided about it: an extension, a score, an adjustment, or to waive the penalty for lateness.

import { data } from "./data.js";
import { element } from "./elements.js";
import { formatCount, formatPoints, formatScore, formatWinRates } from "./format.js";

export function markBreakdown(row) {
  const isTotalOfSeveralProblems = row.problems.length > 0;
  const steps = isTotalOfSeveralProblems ? row.problems.map(problemStep) : [computedStep(row)];

  // Lateness affects only a student's total, so it is not shown for one of several problems. Only the row of such a
  // problem has the field `problem`, which is the problem's name.
  const isOneOfSeveralProblems = Boolean(row.problem);
  for (const part of row.rubric ?? []) {
    steps.push(stepLine(part.name, `by hand, out of ${formatScore(part.max_score)}`, formatScore(part.score)));
  }
  if (row.late && !isOneOfSeveralProblems) steps.push(latenessStep(row));
  if (row.override) steps.push(...overrideSteps(row));

  const finalScore = row.score === null ? "none yet" : formatScore(row.score);
  steps.push(stepLine("Mark", `out of ${formatScore(row.max_score)}`, finalScore));
  for (const [id, score] of Object.entries(row.members ?? {})) steps.push(stepLine(id, "alone", formatScore(score)));
  return element("table", { className: "reckoning" }, steps);
}

function stepLine(title, explanation, amount) {
  const amountCell = element("td", { className: "number" }, amount);
  return element("tr", {}, element("th", {}, title), element("td", {}, explanation), amountCell);
}

function problemStep(problemRow) {
  return stepLine(problemRow.problem, `out of ${formatScore(problemRow.max_score)}`, formatScore(problemRow.score));
}

/** Makes the line for the score that the program's runs gave, before lateness and overrides. */
function computedStep(row) {
  const explanation = row.computed_score === null ? `No mark could be given: ${row.message}` : describePoints(row);
  return stepLine("Computed", explanation, formatScore(row.computed_score));
}

function maxScoreOfCases(row) {
  return (row.rubric ?? []).reduce((rest, part) => rest - part.max_score, row.max_score);
}

function describePoints(row) {
  const phrases = [`${row.passed} of ${formatCount(row.total, "case")} passed`];
  const misspacedCount = row.verdicts.filter((verdict) => verdict === "PE").length;
  if (misspacedCount > 0 && row.peCredit > 0) {
    phrases.push(`${formatPercent(row.peCredit)} credit for ${formatCount(misspacedCount, "case")} with other spacing`);
  }
  // If each case is worth one point, the points would only repeat the numbers of cases.
  if (row.points !== row.passed || row.max_points !== row.total) {
    const maxPoints = formatCount(Number(formatScore(row.max_points)), "point");
    phrases.push(`${formatScore(row.points)} of ${maxPoints}, scaled to ${formatScore(maxScoreOfCases(row))}`);
  }

  const lostParts = describeLostParts(row);
  if (lostParts) phrases.push(`points lost in ${lostParts}`);
  // In a game, the program also earns points for beating each computer opponent.
  if (row.wins) phrases.push(`wins against ${formatWinRates(row)}`);
  if (row.ruleCost > 0) phrases.push(`less ${formatPercent(row.ruleCost)} for broken rules`);
  return phrases.join("; ");
}

/**
 * Lists the parts of the problem in which points were lost. A part is a group of cases with its own points.
 * `row.lostParts` counts the parts that lost points, and `row.parts` lists only the first few of them.
 */
function describeLostParts(row) {
  const listedParts = row.parts ?? [];
  const phrases = listedParts.map((part) => `${part.name} ${formatScore(part.earned)} of ${formatScore(part.points)}`);
  const unlistedCount = row.lostParts - listedParts.length;
  if (unlistedCount > 0) phrases.push(`and ${unlistedCount} more`);
  return phrases.join(", ");
}

function latenessStep(row) {
  const phrases = [];
  if (row.days_late) phrases.push(`by ${formatCount(row.days_late, "day")}`);
  const handedIn = row.override?.handed_in ?? row.handed_in;
  if (handedIn) phrases.push(`handed in ${handedIn}`);
  const due = row.override?.due ?? row.extension ?? data.settings.due;
  if (due) phrases.push(`due ${due}`);
  if (row.platform_due && !row.override?.due) phrases.push(`due on the platform ${row.platform_due}`);
  if (data.settings.grace) phrases.push(`${formatCount(data.settings.grace, "minute")} of grace`);
  const { late_penalty: singlePercent, late_per_day: dailyPercent } = data.settings;
  if (singlePercent) phrases.push(`${singlePercent}% for being late`);
  if (dailyPercent) phrases.push(`${dailyPercent}% for each day`);
  if (row.override?.waive_late) phrases.push("waived by you");

  const amount = row.late_deduction ? formatPoints(-row.late_deduction) : "no deduction";
  return stepLine("Late", phrases.join(", "), amount);
}

function overrideSteps(row) {
  const { due, score, adjust: adjustment } = row.override;
  const steps = [];
  if (due) steps.push(stepLine("Extension", `until ${due}`, ""));
  if (score !== null) steps.push(stepLine("Your score", "takes the place of the above", formatScore(score)));
  if (adjustment) {
    // An adjustment cannot take the score below 0 or above the maximum, so only some of it may have applied.
    const isAtEndOfScale = row.score === 0 || row.score === row.max_score;
    const explanation = isAtEndOfScale ? "as far as the scale allows" : "";
    steps.push(stepLine("Your adjustment", explanation, formatPoints(adjustment)));
  }
  return steps;
}

function formatPercent(share) {
  return `${formatScore(100 * share)}%`;
}
