// A student's failed cases, each with its input, the answer and what the program printed.

import { addressWith } from "./address.js";
import { figure } from "./boards.js";
import { data, isFailure } from "./data.js";
import { block, element, faint, folded, tag } from "./elements.js";

const CASES = new Map(data.cases.map((own) => [own.name, own]));

const isCut = (text) => /^\[(\d+ more bytes|\.\.\.)\]$/m.test(text ?? "");
const pane = (title, text) => element("div", {}, element("h4", {}, title), text ? block(text) : faint("Nothing"));

function differenceTable(rows) {
  const side = (own, kind) => [
    element("td", { className: "faint" }, own?.[0]),
    element("td", { className: own ? kind : "" }, own?.[1]),
  ];
  const headings = ["", "expected", "", "actual"].map((title) => element("th", {}, title));
  const row = (own) =>
    element("tr", {}, side(own.expected, own.differs ? "AC" : ""), side(own.actual, own.differs ? "WA" : ""));
  return element("table", { className: "difference" }, element("tr", { className: "faint" }, headings), rows.map(row));
}

function oneLineTable({ line, expected, actual }) {
  const side = (text) => (text === null ? null : [line, text]);
  return differenceTable([{ expected: side(expected), actual: side(actual), differs: true }]);
}

const quoted = (word) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function commandFor({ id, graded_from }, name) {
  const flag = (key, value) => `--${key}${value.startsWith("-") ? "=" : " "}${quoted(value)}`;
  const from = (graded_from ?? data.gradedFrom).map(quoted).join(" ") || "DOWNLOAD --cases CASES";
  return `fleetgrade diff ${from} ${flag("only", id)} ${flag("case", name)}`;
}

const commandLine = (text) => text && block(`PROGRAM ${text}`);
const drawings = (failure) =>
  element(
    "div",
    { className: "beside" },
    failure.difference && differenceTable(failure.difference.rows),
    (failure.pictures ?? []).map(figure),
  );

export function smallestView({ failure }) {
  return [
    element("h3", {}, "Smallest failing input"),
    element("p", {}, tag(failure.verdict, failure.verdict), failure.message),
    commandLine(failure.arguments),
    element(
      "div",
      { className: "panes" },
      pane("Input", failure.input),
      (failure.files ?? []).map((file) => pane(`The file ${file.name}`, file.text)),
      failure.expected && pane("One right answer", failure.expected),
      failure.output && pane("Actual output", failure.output),
      failure.stderr && pane("Standard error", failure.stderr),
    ),
    drawings(failure),
  ];
}

/** `first` is the fuller record that is kept of a program's first failure. */
function caseContent(student, name, kept, first) {
  const [, difference, output, stderr] = kept ?? [];
  const { input, expected, arguments: words, files } = CASES.get(name).excerpt ?? {};
  const isGame = data.settings.compare === "referee";
  const lacksSomething =
    !kept ||
    input === undefined ||
    [input, expected, output, stderr].some(isCut) ||
    (files && !first) ||
    (isGame && !first);
  return [
    commandLine(words),
    element(
      "div",
      { className: "panes" },
      input !== undefined && pane("Input", input),
      (first?.files ?? []).map((file) => pane(`The file ${file.name}`, file.text)),
      expected !== undefined && !isGame && pane("Expected output", expected),
      kept && !isGame && pane("Actual output", output),
      stderr && pane("Standard error", stderr),
    ),
    first ? drawings(first) : difference && element("div", { className: "beside" }, oneLineTable(difference)),
    lacksSomething && [
      element(
        "p",
        {},
        faint("Some of this case is cut for size. This shows it whole, in the folder where you graded:"),
      ),
      block(commandFor(student, name)),
    ],
  ];
}

export function failedCasesView(student, program, openCase) {
  const prefix = program.problem ? `${program.problem}/` : "";
  const names = data.cases.map((own) => own.name).filter((name) => name.startsWith(prefix));
  const view = (name, at) => {
    const verdict = program.verdicts[at];
    if (!isFailure(verdict)) return [];
    const kept = data.failures[program.failures[at] - 1];
    const first = prefix + program.failure?.case === name ? program.failure : null;
    const title = [tag(verdict, verdict), element("strong", {}, name), " ", faint(kept?.[0] ?? first?.message)];
    const open = name === openCase || (first !== null && !openCase);
    const made = folded({ className: "case", open }, title, caseContent(student, name, kept, first));
    made.dataset.case = name;
    made.firstChild.onclick = () => history.replaceState(null, "", addressWith({ case: made.open ? "" : name }));
    return made;
  };
  const failed = names.flatMap(view);
  return failed.length > 0 && [element("h3", {}, `Failed cases (${failed.length})`), failed];
}
