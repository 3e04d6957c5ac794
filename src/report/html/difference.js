// Draws the expected output beside a program's actual output.

import { element } from "./elements.js";

// Differing lines borrow the CSS classes of two verdicts. "AC" (accepted) is green, and "WA" (wrong answer) is red.
const RIGHT_LINE_CLASS = "AC";
const WRONG_LINE_CLASS = "WA";

/**
 * Draws rows of the form `{ expected, actual, differs }`. Each of the two sides is a pair of a line's
 * number and its text, or null if that side has no line there.
 */
export function differenceTable(rows) {
  // The two columns of line numbers have no heading.
  const headings = ["", "expected", "", "actual"].map((title) => element("th", {}, title));
  const headingRow = element("tr", { className: "faint" }, headings);
  return element("table", { className: "difference" }, headingRow, rows.map(differenceRow));
}

/**
 * Draws a difference when the results hold only one line of it. `line` is that line's number. `expected` and
 * `actual` are its two texts, and either is null if that output has no such line.
 */
export function singleLineDifferenceTable({ line, expected, actual }) {
  const row = {
    expected: expected === null ? null : [line, expected],
    actual: actual === null ? null : [line, actual],
    differs: true,
  };
  return differenceTable([row]);
}

function differenceRow(row) {
  const expectedCells = numberAndTextCells(row.expected, row.differs ? RIGHT_LINE_CLASS : "");
  const actualCells = numberAndTextCells(row.actual, row.differs ? WRONG_LINE_CLASS : "");
  return element("tr", {}, expectedCells, actualCells);
}

function numberAndTextCells(numberedLine, textClass) {
  const [number, text] = numberedLine ?? [];
  const numberCell = element("td", { className: "faint" }, number);
  const textCell = element("td", { className: numberedLine ? textClass : "" }, text);
  return [numberCell, textCell];
}
