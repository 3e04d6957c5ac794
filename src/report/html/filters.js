// The groups of students that the grid can be narrowed to, and the search.

import { cause, data, groupBy, isFailure, programsOf, twins, VERDICTS } from "./data.js";
import { mark } from "./elements.js";

const filters = new Map();

function defineFilter(key, title, students) {
  filters.set(key, { key, title, students });
  return filters.get(key);
}

const studentsWho = (fits) => data.students.filter(fits);

function filtersBy(prefix, keysOf, titleOf = (key) => key) {
  const groups = [...groupBy(data.students, keysOf)];
  return groups.map(([key, students]) => defineFilter(`${prefix}:${key}`, titleOf(key, students), students));
}

const largestFirst = (list) => list.sort((one, other) => other.students.length - one.students.length);
const unexplained = (student) =>
  programsOf(student).filter((own) => own.verdict !== "AC" && !own.mistakes.length && !own.findings);

/** A student with two mistakes counts under both, as in grades.csv. */
export const causeFilters = [
  ...largestFirst([
    ...filtersBy("mistake", (student) => student.mistakes),
    ...filtersBy("finding", (student) => programsOf(student).map((own) => own.findings?.[0].cause)),
  ]),
  ...largestFirst(
    filtersBy(
      "verdict",
      (student) => unexplained(student).map((own) => own.verdict),
      (verdict) => `${VERDICTS[verdict][1]}${["CE", "NS", "JE"].includes(verdict) ? "" : ", with no named cause"}`,
    ),
  ),
  ...largestFirst(
    filtersBy(
      "alike",
      (student) => unexplained(student).map((own) => own.behaviour),
      (_, [first]) => `fail alike, as ${first.label}: ${cause(first)}`,
    ).filter((own) => own.students.length > 1),
  ),
  ...[...twins]
    .filter(([, students]) => students.length > 1)
    .map(([hash, students]) => defineFilter(`identical:${hash}`, `identical to ${students[0].label}`, students)),
];

export const doubtFilters = data.doubts.map((doubt) => {
  const isThis = (own) => own.kind === doubt.kind && own.message === doubt.message;
  const students = studentsWho((student) => student.doubts?.some(isThis));
  return {
    ...doubt,
    ...defineFilter(`doubt:${doubt.kind}:${students[0].id}:${students.length}`, `the doubt ${doubt.kind}`, students),
  };
});

export const caseFilters = data.cases.map(({ name }, at) => {
  const ran = studentsWho((student) => !["", "SKIP", "JE"].includes(student.verdicts[at]));
  const failed = ran.filter((student) => isFailure(student.verdicts[at]));
  const passRate = ran.length ? 1 - failed.length / ran.length : 0;
  return { name, passRate, ...defineFilter(`case:${name}`, `failing ${name}`, failed) };
});

export const markFilters = Array.from({ length: 11 }, (_, tenth) => {
  const label = mark((tenth * data.settings.max_score) / 10) + (tenth < 10 ? "+" : "");
  const fits = ({ score, max_score }) => score !== null && Math.floor((10 * score) / max_score + 1e-9) === tenth;
  return { label, ...defineFilter(`marks:${tenth}`, `marks of ${label}`, studentsWho(fits)) };
});

export const unmarked = defineFilter(
  "unmarked",
  "without a mark",
  studentsWho((student) => student.score === null),
);
defineFilter(
  "failed",
  "not fully right",
  studentsWho((student) => student.verdict !== "AC"),
);

export const filterNamed = (key) => filters.get(key);

/** Letters that are no plain letter with an accent, and are typed as one. */
const TYPED_AS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

function searchable(text) {
  const bare = text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
  return bare.replace(/\P{ASCII}/gu, (letter) => TYPED_AS[letter] ?? letter);
}

/** A verdict's code means that verdict, and in small letters also the start of a name. */
export function isFoundBy(search, student) {
  const who = searchable(`${student.id} ${student.name ?? ""}`);
  const verdicts = programsOf(student).map((own) => own.verdict);
  const words = [...verdicts.map((own) => VERDICTS[own][1]), student.named, cause(student), student.message];
  const findings = (student.findings ?? []).map((own) => `${own.kind} ${own.cause}`);
  const all = `${who} ${searchable([...words, ...findings].join(" "))}`;
  return search.split(/\s+/).every((word) => {
    const code = word.toUpperCase();
    if (!Object.hasOwn(VERDICTS, code)) return all.includes(searchable(word));
    const hasVerdict = code === "AC" ? student.verdict === code : verdicts.includes(code);
    return hasVerdict || (word !== code && ` ${who}`.includes(` ${searchable(word)}`));
  });
}
