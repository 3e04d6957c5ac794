// What both views are built from.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

const VERDICTS = {
  AC: ["", "passed"], PE: ["P", "spacing or letter case"], WA: ["W", "wrong answer"], RE: ["R", "crashed"],
  TLE: ["T", "time limit"], MLE: ["M", "memory limit"], OLE: ["O", "output limit"], SKIP: ["–", "not run"],
  JE: ["?", "could not be marked"], CE: ["", "did not compile"], NS: ["", "nothing to grade"],
};

/** Strings among the children become text, never markup. Empty children are left out. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return made;
}

const button = (onclick, ...children) => element("button", { type: "button", onclick }, children);
const tag = (text, kind = "") => element("span", { className: `tag ${kind}` }, text);
const mark = (score) => (score === null ? "–" : String(Math.round(score * 100) / 100));
const count = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (key) groups.has(key) ? groups.get(key).push(item) : groups.set(key, [item]);
  }
  return groups;
}

/** A letter in each cell keeps the grid readable without colour. */
function cell(verdict, title) {
  return element("span", { className: `cell ${verdict}`, title }, VERDICTS[verdict]?.[0]);
}

function cells(student) {
  return student.verdicts.map((verdict, at) => cell(verdict, `${data.cases[at].name}: ${verdict || "not run"}`));
}

const twins = groupBy(data.students, (student) => student.code_hash);
for (const student of data.students) {
  student.verdicts = student.verdicts.split(" ");
  student.twins = twins.get(student.code_hash) ?? [student];
}

function flags(student) {
  return [
    student.override && tag(student.override.score === null && !student.override.problems ? "comment" : `override, computed ${mark(student.computed_score)}`),
    student.late && tag("late"),
    student.breaches.length > 0 && tag("rule broken"),
    student.twins.length > 1 && tag("identical"),
    student.verdicts.includes("SKIP") && tag("cases skipped"),
    student.nondeterministic && tag("not deterministic"),
    student.edition && tag(student.edition),
  ];
}

function winRates(student) {
  return (student.wins ?? []).map((wins) => `${wins.opponent} ${Math.round(100 * wins.rate)}%`).join(", ");
}
