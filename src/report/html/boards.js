// The boards of the problems and games that have them.

import { element } from "./elements.js";

function boardTable(board) {
  const kind = (symbol) => ("TX".includes(symbol) ? "struck" : "SV#".includes(symbol) ? "solid" : "");
  const square = (symbol, row, column) => {
    const isMarked = board.mark?.[0] === row && board.mark[1] === column;
    return element("td", { className: `${kind(symbol)} ${isMarked ? "marked" : ""}` }, symbol === "." ? "" : symbol);
  };
  const rows = board.rows.map((symbols, row) => {
    const squares = [...symbols].map((symbol, column) => square(symbol, row, column));
    return element("tr", {}, element("th", {}, board.row_labels[row]), squares);
  });
  const labels = ["", ...board.column_labels].map((label) => element("th", {}, label));
  const caption = board.title && element("caption", {}, board.title);
  return element("table", { className: "board" }, caption, element("tr", {}, labels), rows);
}

export function figure(picture) {
  const caption = element("figcaption", { className: "faint" }, picture.caption);
  return element("figure", {}, caption, element("div", { className: "beside" }, picture.boards.map(boardTable)));
}
