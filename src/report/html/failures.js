// Shows the cases that a student's program failed, each with its input, its answer and what the program printed.
//
// A *program* is a student's result on one problem. To keep the page small, it has two kinds of record:
// - A *brief record* has a failure's message, its output, and one line of difference. Most failures have one.
// - A *full record* also has files, several lines of difference, and pictures. Only the program's first failure
//   has one, in `program.failure`.

import { addressWith } from "./address.js";
import { pictureView } from "./boards.js";
import { data, isFailure } from "./data.js";
import { differenceTable, singleLineDifferenceTable } from "./difference.js";
import { codeBlock, collapsible, element, faintText, labelledLine, verdictBadge } from "./elements.js";

const CASES_BY_NAME = new Map(data.cases.map((testCase) => [testCase.name, testCase]));

/** Shows the smallest input that was found on which a program fails. */
export function smallestInputView(smallest) {
  const { failure } = smallest;
  const panes = [textPane("Input", failure.input), ...filePanes(failure)];
  if (failure.expected) panes.push(textPane("One right answer", failure.expected));
  if (failure.output) panes.push(textPane("Actual output", failure.output));
  if (failure.stderr) panes.push(textPane("Standard error", failure.stderr));
  if (failure.dialogue) panes.push(textPane("At a terminal", failure.dialogue));

  return [
    element("h3", {}, "Smallest failing input"),
    element("p", {}, verdictBadge(failure.verdict), failure.message),
    commandLineView(failure.arguments),
    element("div", { className: "panes" }, panes),
    differenceAndPictures(failure),
  ];
}

/** Lists a program's failed cases. The case `openCaseName` is unfolded, or the first failure if that name is empty. */
export function failedCasesView(student, program, openCaseName) {
  const sections = [];
  for (const failedCase of failedCasesOf(program)) {
    const isFirstFailure = failedCase.fullRecord !== null;
    const isOpen = openCaseName ? failedCase.name === openCaseName : isFirstFailure;
    sections.push(failedCaseSection(student, failedCase, isOpen));
  }
  if (sections.length === 0) return null;
  return [element("h3", {}, `Failed cases (${sections.length})`), sections];
}

/** Collects what the page knows of each case that a program failed. */
function failedCasesOf(program) {
  // `program.verdicts` and `program.failures` each have one entry for each case of the program's problem.
  // If the assignment has several problems, a case's name starts with its problem, as in "ex1/sample".
  const prefix = program.problem ? `${program.problem}/` : "";
  const casesOfProblem = data.cases.filter((testCase) => testCase.name.startsWith(prefix));
  const firstFailureName = program.failure ? prefix + program.failure.case : null;

  const failedCases = [];
  for (const [caseIndex, { name }] of casesOfProblem.entries()) {
    const verdict = program.verdicts[caseIndex];
    if (!isFailure(verdict)) continue;
    failedCases.push({
      name,
      verdict,
      briefRecord: findBriefRecord(program.failures[caseIndex]),
      fullRecord: name === firstFailureName ? program.failure : null,
    });
  }
  return failedCases;
}

/**
 * Looks up a brief record in the list that all programs share. The records are numbered from 1. The number 0
 * means that the page had no room for the record.
 */
function findBriefRecord(recordNumber) {
  if (!recordNumber) return null;
  const [message, difference, output, stderr, shape] = data.failures[recordNumber - 1];
  return { message, difference, output, stderr, shape };
}

function failedCaseSection(student, failedCase, isOpen) {
  const { name, verdict, briefRecord, fullRecord } = failedCase;
  const message = briefRecord?.message ?? fullRecord?.message;
  const caption = CASES_BY_NAME.get(name).title;
  const title = [
    verdictBadge(verdict),
    element("strong", {}, name),
    caption ? ` ${caption} ` : " ",
    faintText(message),
  ];

  const section = collapsible({ className: "case", open: isOpen }, title, failedCaseContent(student, failedCase));
  section.dataset.case = name;
  // The page's URL records which case is open. This handler runs just before the click toggles the section.
  section.querySelector("summary").onclick = () => {
    const willOpen = !section.open;
    history.replaceState(null, "", addressWith({ case: willOpen ? name : "" }));
  };
  return section;
}

function failedCaseContent(student, failedCase) {
  const { name, briefRecord, fullRecord } = failedCase;
  // The excerpt has the start of the case's input and of its answer. Results from old releases have no excerpts.
  const { excerpt, hint: caseHint } = CASES_BY_NAME.get(name);

  const content = [
    labelledLine("The student is told", briefRecord?.shape),
    caseHint ? element("p", {}, `Hint: ${caseHint}`) : null,
    commandLineView(excerpt?.arguments),
    element("div", { className: "panes" }, failedCasePanes(failedCase, excerpt)),
  ];
  if (fullRecord) {
    content.push(differenceAndPictures(fullRecord));
  } else if (briefRecord?.difference) {
    content.push(element("div", { className: "beside" }, singleLineDifferenceTable(briefRecord.difference)));
  }
  if (isIncomplete(failedCase, excerpt)) {
    // The hint introduces a command that prints the whole case.
    const hint = "Some of this case is cut for size. This shows it whole, in the folder where you graded:";
    content.push(element("p", {}, faintText(hint)), codeBlock(diffCommand(student, name)));
  }
  return content;
}

function failedCasePanes({ name, briefRecord, fullRecord }, excerpt) {
  if (CASES_BY_NAME.get(name).test) return unitTestPanes(briefRecord, excerpt);

  const panes = [];
  if (excerpt) panes.push(textPane("Input", excerpt.input));
  if (fullRecord) panes.push(...filePanes(fullRecord));
  if (excerpt && !excerpt.any_output && !isGame()) panes.push(textPane("Expected output", excerpt.expected));
  if (briefRecord && !isGame()) panes.push(textPane("Actual output", briefRecord.output));
  const comparesStderr = excerpt?.stderr !== undefined;
  if (comparesStderr) panes.push(textPane("Expected on standard error", excerpt.stderr));
  if (briefRecord?.stderr || comparesStderr) panes.push(textPane("Standard error", briefRecord?.stderr));
  if (fullRecord?.dialogue) panes.push(textPane("At a terminal", fullRecord.dialogue));
  return panes;
}

function unitTestPanes(briefRecord, excerpt) {
  const panes = [];
  if (excerpt.input) panes.push(textPane("The test", excerpt.input));
  if (briefRecord?.stderr) panes.push(textPane("What it said", briefRecord.stderr));
  if (briefRecord?.output) panes.push(textPane("What was printed", briefRecord.output));
  return panes;
}

/** Whether the program plays against a referee, so that there is no fixed output to compare. */
function isGame() {
  return data.settings.compare === "referee";
}

/** Whether the page lacks some part of a failed case. */
function isIncomplete({ briefRecord, fullRecord }, excerpt) {
  if (!briefRecord || !excerpt) return true;
  if ([excerpt.input, excerpt.expected, briefRecord.output, briefRecord.stderr].some(isCutShort)) return true;

  // Only a full record has the files of a case, or the rounds of a game.
  const fileCount = excerpt.files;
  const needsFullRecord = fileCount > 0 || isGame();
  return needsFullRecord && !fullRecord;
}

/** Whether a text has a line "[120 more bytes]" or "[...]", which stands for a part that was cut. */
function isCutShort(text) {
  return /^\[(\d+ more bytes|\.\.\.)\]$/m.test(text);
}

/** The shell command that runs one student's program on one case again, and prints everything. */
function diffCommand(student, caseName) {
  // `data.gradedFrom` holds the command-line arguments with which the class was graded. A student who was graded
  // by a separate command has that command's arguments in `graded_from`.
  const gradingArguments = student.graded_from ?? data.gradedFrom;
  let quotedArguments = gradingArguments.map(shellQuote).join(" ");
  if (quotedArguments === "") {
    // The arguments were not recorded, so the teacher must fill in these placeholders.
    quotedArguments = "DOWNLOAD --cases CASES";
  }
  const options = `${shellOption("only", student.id)} ${shellOption("case", caseName)}`;
  return `fleetgrade diff ${quotedArguments} ${options}`;
}

function shellOption(name, value) {
  // A value that starts with a hyphen would be taken for another option, unless `=` joins it on.
  const separator = value.startsWith("-") ? "=" : " ";
  return `--${name}${separator}${shellQuote(value)}`;
}

function shellQuote(word) {
  const hasOnlySafeCharacters = /^[\w@%+:,./-]+$/.test(word);
  if (hasOnlySafeCharacters) return word;
  // Inside single quotes, a shell needs a single quote to be written as '\''.
  const escapedWord = word.replaceAll("'", "'\\''");
  return `'${escapedWord}'`;
}

function commandLineView(programArguments) {
  return programArguments ? codeBlock(`PROGRAM ${programArguments}`) : null;
}

function textPane(title, text) {
  return element("div", {}, element("h4", {}, title), text ? codeBlock(text) : faintText("Nothing"));
}

function filePanes(fullRecord) {
  const files = fullRecord.files ?? [];
  return files.map((file) => textPane(`The file ${file.name}`, file.text));
}

/** Shows the table of differing lines, and beside it any pictures of the case, such as a game's boards. */
function differenceAndPictures(fullRecord) {
  const table = fullRecord.difference ? differenceTable(fullRecord.difference.rows) : null;
  const pictures = fullRecord.pictures ?? [];
  return element("div", { className: "beside" }, table, pictures.map(pictureView));
}
