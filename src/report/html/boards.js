// Draws the boards of problems such as Battleship. A board is a list of rows, and each row is a string
// with one symbol for each square.

import { element } from "./elements.js";

const EMPTY_SYMBOL = ".";
/** The symbols of a square where a ship has been hit. Each problem uses one of them. */
const STRUCK_SYMBOLS = "TX";
/** The symbols of a square that holds a ship ("S" or "V", depending on the problem) or a wall ("#"). */
const SOLID_SYMBOLS = "SV#";

/** Draws a picture, which is a caption and some boards side by side. */
export function pictureView(picture) {
  const caption = element("figcaption", { className: "faint" }, picture.caption);
  const boards = element("div", { className: "beside" }, picture.boards.map(boardTable));
  return element("figure", {}, caption, boards);
}

function boardTable(board) {
  const caption = board.title ? element("caption", {}, board.title) : null;
  const cornerCell = element("th", {});
  const columnLabels = board.column_labels.map((label) => element("th", {}, label));
  const rows = board.rows.map((symbols, rowIndex) => boardRow(board, symbols, rowIndex));
  const headingRow = element("tr", {}, cornerCell, columnLabels);
  return element("table", { className: "board" }, caption, headingRow, rows);
}

function boardRow(board, symbols, rowIndex) {
  // A board may mark one square, such as the first square that a program got wrong.
  const [markedRow, markedColumn] = board.mark ?? [];
  const squares = [...symbols].map((symbol, columnIndex) => {
    const isMarked = rowIndex === markedRow && columnIndex === markedColumn;
    return boardSquare(symbol, isMarked);
  });
  return element("tr", {}, element("th", {}, board.row_labels[rowIndex]), squares);
}

function boardSquare(symbol, isMarked) {
  const square = element("td", {}, symbol === EMPTY_SYMBOL ? "" : symbol);
  if (STRUCK_SYMBOLS.includes(symbol)) square.classList.add("struck");
  if (SOLID_SYMBOLS.includes(symbol)) square.classList.add("solid");
  if (isMarked) square.classList.add("marked");
  return square;
}
