// How a mark came about, step by step.

import { count, element, mark, winRates } from "./elements.js";

const signed = (amount) => (amount < 0 ? "−" : "+") + mark(Math.abs(amount));

function pointsText(row) {
  const lost = (row.parts ?? []).map((part) => `${part.name} ${mark(part.earned)} of ${mark(part.points)}`);
  if (row.lostParts > lost.length) lost.push(`and ${row.lostParts - lost.length} more`);
  return [
    `${row.passed} of ${count(row.total, "case")} passed`,
    row.points !== row.passed && `${mark(row.points)} of ${count(mark(row.max_points), "point")}`,
    lost.length > 0 && `points lost in ${lost.join(", ")}`,
    row.wins && `wins against ${winRates(row)}`,
    row.breaches.length > 0 && "after any penalty for the broken rules",
  ]
    .filter(Boolean)
    .join("; ");
}

function latenessStep(row) {
  if (!row.late || row.problem) return false;
  const when = [row.days_late && `by ${count(row.days_late, "day")}`, row.handed_in && `handed in ${row.handed_in}`];
  const text = [...when, row.override?.waive_late && "waived by you"].filter(Boolean).join(", ");
  return ["Late", text, row.late_deduction ? signed(-row.late_deduction) : "no deduction"];
}

export function reckoningView(row) {
  const teacher = row.override;
  const isAtAnEnd = row.score === 0 || row.score === row.max_score;
  const ofProblem = (own) => [own.problem, `out of ${mark(own.max_score)}`, mark(own.score)];
  const earned = row.computed_score === null ? `No mark could be given: ${row.message}` : pointsText(row);
  const steps = [
    ...(row.problems.length ? row.problems.map(ofProblem) : [["Computed", earned, mark(row.computed_score)]]),
    latenessStep(row),
    teacher?.due && ["Extension", `until ${teacher.due}`, ""],
    teacher && teacher.score !== null && ["Your score", "takes the place of the above", mark(teacher.score)],
    teacher?.adjust && ["Your adjustment", isAtAnEnd && "as far as the scale allows", signed(teacher.adjust)],
    ["Mark", `out of ${mark(row.max_score)}`, row.score === null ? "none yet" : mark(row.score)],
  ];
  const step = ([name, text, amount]) =>
    element("tr", {}, element("th", {}, name), element("td", {}, text), element("td", { className: "number" }, amount));
  return element("table", { className: "reckoning" }, steps.filter(Boolean).map(step));
}
