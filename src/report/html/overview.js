// What stands around the grid: the doubts, the figures, the causes and the cases.

import { link } from "./address.js";
import { data } from "./data.js";
import { byId, count, element, faint, folded, mark, tag } from "./elements.js";
import { caseFilters, causeFilters, doubtFilters, markFilters, unmarked } from "./filters.js";

const CAUSES_IN_VIEW = 8;
const IDS_IN_VIEW = 12;

const filterLink = (filter, content) => link({ filter: filter.key, search: "" }, content);

function sized(style) {
  const bar = element("i", {});
  Object.assign(bar.style, style);
  return bar;
}

function meterRow(filter, label, share, figure) {
  const meter = element("span", { className: "meter" }, sized({ width: `${100 * share}%` }));
  return element("li", { title: label }, filterLink(filter, label), meter, element("span", {}, figure));
}

function studentLinks(filter) {
  const { students } = filter;
  const open = (student) => [link({ student: student.id, filter: filter.key, search: "" }, student.label), " "];
  const rest = students.length - IDS_IN_VIEW;
  return [students.slice(0, IDS_IN_VIEW).map(open), rest > 0 && filterLink(filter, `and ${rest} more`)];
}

function drawConcerns() {
  const concern = (...content) => element("p", { className: "concern" }, content);
  const doubt = (own) => {
    const who = filterLink(own, count(own.students.length, "submission"));
    return concern(tag(own.kind, "JE"), who, ` ${own.message} `, studentLinks(own));
  };
  const all = [
    !data.complete && concern("Grading was interrupted, so some students are missing."),
    unmarked.students.length > 0 &&
      concern(
        tag("no mark", "JE"),
        filterLink(unmarked, count(unmarked.students.length, "submission")),
        " got no mark. ",
        studentLinks(unmarked),
      ),
    ...doubtFilters.map(doubt),
    ...data.warnings.map((warning) => concern(warning)),
  ].filter(Boolean);
  byId("concerns").append(...all);
  byId("concerns").hidden = !all.length;
}

function drawMarks() {
  const scores = data.students.flatMap((student) => student.score ?? []).sort((one, other) => one - other);
  const middle = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  const figures = {
    Students: data.students.length,
    "Fully right": data.students.filter((student) => student.verdict === "AC").length,
    Mean: mark(scores.length ? scores.reduce((sum, score) => sum + score) / scores.length : null),
    Median: mark(scores.length ? middle : null),
    "Without a mark": unmarked.students.length,
  };
  for (const [name, value] of Object.entries(figures)) {
    byId("figures").append(element("div", {}, element("dt", {}, name), element("dd", {}, value)));
  }
  const tallest = Math.max(1, ...markFilters.map((own) => own.students.length));
  for (const filter of markFilters) {
    const { length } = filter.students;
    const bar = filterLink(filter, [
      faint(length || ""),
      sized({ height: `${(110 * length) / tallest}px` }),
      faint(filter.label),
    ]);
    bar.ariaLabel = `${count(length, "mark")} of ${filter.label}`;
    byId("distribution").append(bar);
  }
}

function drawCauses() {
  const largest = Math.max(1, ...causeFilters.map((own) => own.students.length));
  const rows = causeFilters.map((own) => meterRow(own, own.title, own.students.length / largest, own.students.length));
  const list = (items) => element("ul", { className: "meters" }, items);
  const rest = rows.splice(CAUSES_IN_VIEW);
  const hasTwins = causeFilters.some((own) => own.key.startsWith("identical:"));
  byId("groups").append(
    element(
      "div",
      {},
      rows.length ? list(rows) : faint("Nothing: every submission passes."),
      rest.length > 0 && folded({}, `${rest.length} more`, list(rest)),
      hasTwins && element("p", {}, faint("“Identical” compares the graded programs alone, and is no test of copying.")),
    ),
  );
}

function drawHeader() {
  const { settings, confinement } = data;
  const missing = confinement.guards.filter((guard) => !guard.mechanism).map((guard) => guard.name);
  const guards = missing.length ? `no guard on ${missing.join(", ")}` : "fully confined";
  const limits = [`${settings.time_limit} s`, `${settings.memory_limit} MiB`, `judged by ${settings.compare}`];
  const conditions = [
    count(data.cases.length, "case"),
    ...(data.problems.length ? [count(data.problems.length, "problem")] : limits),
    settings.due && `due ${settings.due}`,
    settings.late_penalty && `late penalty ${settings.late_penalty}%`,
    settings.late_per_day && `${settings.late_per_day}% for each day late`,
    confinement.sandbox === "off" ? "not confined" : guards,
  ];
  byId("title").textContent = data.problem ? `Marks for ${data.problem}` : "Marks";
  byId("conditions").textContent = conditions.filter(Boolean).join(" · ");
}

export function drawOverview() {
  drawHeader();
  drawConcerns();
  drawMarks();
  drawCauses();
  const rates = [...caseFilters].sort((one, other) => one.passRate - other.passRate);
  byId("rates").append(
    ...rates.map((own) => meterRow(own, own.name, own.passRate, `${Math.floor(100 * own.passRate + 1e-9)}%`)),
  );
}
