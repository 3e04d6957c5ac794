// Colours source code. It only splits the text, so what is shown is always exactly what the student wrote.

import { element } from "./elements.js";

const KEYWORDS = new Set(
  `and as assert bool boolean break case catch char class const continue def default delete do double elif else enum
  except extends false False final finally float fn for from if impl implements import in int interface is lambda let
  long loop match mut namespace new None not null nullptr or package pass private protected pub public raise return self
  short sizeof static struct switch template this throw throws true True try typedef unsigned use using var void while
  with yield`.split(/\s+/),
);

const COMMON_TOKENS = String.raw`(?<text>"""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|(?<word>#?\w+(?:\.\d+)?)`;
const TOKENS_WITH_SLASHES = new RegExp(String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$))|${COMMON_TOKENS}`, "g");
const TOKENS_WITH_HASHES = new RegExp(`(?<comment>#.*)|${COMMON_TOKENS}`, "g");

/** Returns a list of nodes for each line of a file. */
export function colouredLines(fileName, code) {
  const hasHashComments = /(\.(py|ipynb|sh|rb|r|pl)|makefile)$/i.test(fileName);
  const lines = [[]];
  const addText = (text, className) => {
    for (const [index, piece] of text.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (piece) lines.at(-1).push(className ? element("span", { className }, piece) : piece);
    }
  };

  let plainStart = 0;
  for (const token of code.matchAll(hasHashComments ? TOKENS_WITH_HASHES : TOKENS_WITH_SLASHES)) {
    const className = classOfToken(token.groups);
    if (!className) continue;
    addText(code.slice(plainStart, token.index));
    addText(token[0], className);
    plainStart = token.index + token[0].length;
  }
  addText(code.slice(plainStart));
  return lines;
}

function classOfToken({ comment, text, word }) {
  if (comment) return "code-comment";
  if (text) return "code-text";
  if (/^\d/.test(word)) return "code-number";
  return KEYWORDS.has(word) || word.startsWith("#") ? "code-keyword" : "";
}
