// The whole class: the figures, the groups, the grid and the cases.

/** Rows are added as they are scrolled to, since a thousand rows of a hundred cells take seconds to lay out. */
const PAGE = 100;
const view = { filter: null, column: 0, direction: 1, rows: [], drawn: 0 };

const cause = (student) => student.named || (student.failure ? `${student.failure.case}: ` : "") + student.message;
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const COLUMNS = [
  { title: "Id", key: (student) => student.id, draw: (student) => button(() => openStudent(student), student.id) },
  data.students.some((student) => student.name) && { title: "Name", key: (student) => student.name ?? "" },
  { title: "Verdict", key: (student) => student.verdict, draw: (student) => tag(student.verdict, student.verdict) },
  ...data.problems.map((name) => {
    const score = (student) => student.problems.find((own) => own.problem === name)?.score ?? null;
    return { title: name, kind: "number", key: (student) => score(student) ?? -1, draw: (student) => mark(score(student)) };
  }),
  { title: "Mark", kind: "number", key: (student) => student.score ?? -1, draw: (student) => mark(student.score) },
  data.students.some((student) => student.wins) && { title: "Wins", key: winRates },
  { title: "What went wrong", kind: "clipped", key: cause, draw: (student) => [flags(student), cause(student)] },
  { title: "Cases", key: (student) => student.passed, draw: cells },
].filter(Boolean);

function drawMoreRows() {
  const row = (student) => element("tr", {}, COLUMNS.map((column, at) =>
    element(at === 0 ? "th" : "td", { className: column.kind ?? "" }, (column.draw ?? column.key)(student))));
  byId("students").tBodies[0].append(...view.rows.slice(view.drawn, view.drawn + PAGE).map(row));
  view.drawn += PAGE;
  byId("more").hidden = view.drawn >= view.rows.length;
}

function drawGrid() {
  const words = plain(byId("search").value).split(/\s+/);
  const isFound = (student) => {
    const text = plain([student.id, student.name, student.verdict, cause(student)].join(" "));
    return words.every((word) => text.includes(word));
  };
  const { key } = COLUMNS[view.column];
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const order = (a, b) => (typeof a === "number" ? a - b : compare(a, b));
  view.rows = (view.filter?.students ?? data.students).filter(isFound);
  view.rows.sort((a, b) => view.direction * order(key(a), key(b)));
  view.drawn = 0;
  byId("students").tBodies[0].replaceChildren();
  drawMoreRows();
  byId("shown").textContent = `${view.rows.length} of ${data.students.length}${view.filter ? `: ${view.filter.title}` : ""}`;
  byId("clear").hidden = !view.filter;
  [...byId("students").tHead.rows[0].cells].forEach((heading, at) =>
    heading.setAttribute("aria-sort", at !== view.column ? "none" : view.direction > 0 ? "ascending" : "descending"));
}

function showOnly(filter) {
  view.filter = filter;
  drawGrid();
  byId("search").focus();
}

function sortBy(column) {
  view.direction = column === view.column ? -view.direction : 1;
  view.column = column;
  drawGrid();
}

function sized(style) {
  const bar = element("i", {});
  Object.assign(bar.style, style);
  return bar;
}

function meterRow(label, filter, share, figure) {
  return element("li", { title: label },
    button(() => showOnly(filter), label),
    element("span", { className: "meter" }, sized({ width: `${100 * share}%` })),
    element("span", {}, figure));
}

function drawMarks() {
  const marked = data.students.filter((student) => student.score !== null);
  const scores = marked.map((student) => student.score).sort((a, b) => a - b);
  const middle = (scores[(scores.length - 1) >> 1] + scores[scores.length >> 1]) / 2;
  const figures = [
    ["Students", data.students.length],
    ["Fully right", data.students.filter((student) => student.verdict === "AC").length],
    ["Mean", mark(scores.length ? scores.reduce((sum, score) => sum + score) / scores.length : null)],
    ["Median", mark(scores.length ? middle : null)],
    ["Without a mark", data.students.length - marked.length],
  ];
  byId("figures").append(...figures.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))));

  const tenths = Array.from({ length: 11 }, (_, tenth) =>
    marked.filter((student) => Math.floor((10 * student.score) / student.max_score + 1e-9) === tenth));
  const tallest = Math.max(1, ...tenths.map((students) => students.length));
  byId("distribution").append(...tenths.map((students, tenth) => {
    const label = mark((tenth * data.settings.max_score) / 10) + (tenth < 10 ? "+" : "");
    const bar = button(() => showOnly({ title: `marks of ${label}`, students }),
      element("span", {}, students.length || ""), sized({ height: `${(110 * students.length) / tallest}px` }), element("span", {}, label));
    bar.setAttribute("aria-label", `${count(students.length, "mark")} of ${label}`);
    return bar;
  }));
}

function drawGroups() {
  const keyOf = (student) => student.verdict !== "AC" && (student.named || student.behaviour || student.verdict);
  const titleOf = ([first]) => first.named || (first.behaviour ? `${first.verdict} alike, from ${cause(first)}` : VERDICTS[first.verdict][1]);
  const failing = [...groupBy(data.students, keyOf).values()].map((students) => ({ title: titleOf(students), students }));
  const identical = [...twins.values()].filter((students) => students.length > 1)
    .map((students) => ({ title: `identical to ${students[0].id}`, students }));
  const groups = [failing, identical].flatMap((list) => list.sort((a, b) => b.students.length - a.students.length));
  const largest = Math.max(1, ...groups.map((group) => group.students.length));
  byId("groups").append(...groups.map((group) => meterRow(group.title, group, group.students.length / largest, group.students.length)));
  if (!groups.length) byId("groups").append(element("li", { className: "faint" }, "Nothing: every submission passes."));
}

function drawRates() {
  const rates = data.cases.map(({ name }, at) => {
    const ran = data.students.filter((student) => !["", "SKIP", "JE"].includes(student.verdicts[at]));
    const students = ran.filter((student) => student.verdicts[at] !== "AC");
    return { name, title: `failing ${name}`, students, share: ran.length ? 1 - students.length / ran.length : 0 };
  });
  rates.sort((a, b) => a.share - b.share);
  byId("rates").append(...rates.map((rate) => meterRow(rate.name, rate, rate.share, `${Math.round(100 * rate.share)}%`)));
}

function drawHeader() {
  const { settings, confinement } = data;
  const missing = confinement.guards.filter((guard) => !guard.mechanism).map((guard) => guard.name);
  const guards = confinement.sandbox === "off" ? "not confined" : missing.length ? `no guard on ${missing.join(", ")}` : "fully confined";
  document.title = byId("title").textContent = data.problem ? `Marks for ${data.problem}` : "Marks";
  byId("conditions").textContent = [
    count(data.cases.length, "case"),
    ...(data.problems.length ? [count(data.problems.length, "problem")]
      : [`${settings.time_limit} s`, `${settings.memory_limit} MiB`, `judged by ${settings.compare}`]),
    settings.late_penalty && `late penalty ${settings.late_penalty}%`, guards,
  ].filter(Boolean).join(" · ");
  const warnings = [!data.complete && "Grading was interrupted, so some students are missing.", ...data.warnings];
  byId("warnings").append(...warnings.filter(Boolean).map((warning) => element("p", { className: "warning" }, warning)));
}

drawHeader();
drawMarks();
drawGroups();
drawRates();
byId("students").tHead.append(element("tr", {}, COLUMNS.map((column, at) =>
  element("th", { scope: "col", className: column.kind ?? "" }, button(() => sortBy(at), column.title)))));
byId("legend").append(...Object.entries(VERDICTS).slice(0, 8).flatMap(([verdict, [, meaning]]) => [cell(verdict, verdict), meaning]));
drawGrid();
byId("search").oninput = drawGrid;
byId("clear").onclick = () => showOnly(null);
byId("more").onclick = drawMoreRows;
new IntersectionObserver(([entry]) => entry.isIntersecting && drawMoreRows()).observe(byId("more"));
