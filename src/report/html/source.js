// Shows a student's source files, and the remarks on their lines.
//
// A remark is either a *finding*, which is a line where the program goes wrong, or a *breach*, which is a
// line that breaks one of the teacher's rules, or a marker's *comment*.

import { colouredLines } from "./colouring.js";
import { data } from "./data.js";
import { badge, collapsible, element, errorBadge, faintText, labelledLine } from "./elements.js";
import { formatPoints } from "./format.js";

/** Lists a program's findings and breaches in a summary, which stands above the source files. */
export function findingsView(program) {
  const findings = program.findings ?? [];
  const breachLines = program.breaches.map((breach) => labelledLine("Rule broken", breach.message));
  return [findings.map(findingBox), breachLines];
}

function findingBox(finding) {
  const line = finding.cell ? ` (${finding.cell})` : `:${finding.line}`;
  const place = element("strong", {}, `${finding.file}${line} `);
  const input = finding.shrunk ? "the smallest failing input" : finding.case;
  const code = element("code", {}, finding.source);
  const quotation = element("p", {}, errorBadge(finding.kind), place, code, input && faintText(` on ${input}`));
  const detail = finding.detail ? faintText(`(${finding.detail})`) : null;
  const explanation = element("p", {}, finding.message, " ", detail);
  return element("div", { className: "advice" }, quotation, explanation);
}

/** Shows each source file in a section that can be folded. */
export function sourcesView(student, program) {
  if (!program.sources) return null;

  const allRemarks = remarksOn(student, program);
  const isOneOfSeveralProblems = Boolean(program.problem);
  const sections = program.sources.map((source, fileIndex) => {
    const remarks = allRemarks.filter((remark) => remark.file === source.name);
    // The first file starts unfolded, unless the page has several problems and would grow too long.
    const isOpenByDefault = fileIndex === 0 && !isOneOfSeveralProblems;
    const isOpen = remarks.length > 0 || isOpenByDefault || Boolean(data.marking);
    return collapsible({ open: isOpen }, source.name, sourceListing(program, source, remarks));
  });
  return [element("h3", {}, isOneOfSeveralProblems && data.marking ? program.problem : "Source"), sections];
}

/** Lists the comments that have no line in the present source. */
export function commentsWithoutLine(student) {
  const comments = (student.comments ?? []).filter((comment) => !comment.place || comment.outdated);
  return comments.map((comment) => {
    const { place } = comment;
    const quotation = place && [faintText(` On an earlier ${place.file}: `), element("code", {}, place.source)];
    return element("p", { className: "remark" }, commentBadge(comment), comment.text, quotation);
  });
}

function commentBadge(comment) {
  return badge(comment.points ? `${comment.part} ${formatPoints(comment.points)}` : "comment", "by-hand");
}

/** Each remark has a `file`, a `line`, a `message`, and a badge as its `label`. */
function remarksOn(student, program) {
  const findings = (program.findings ?? []).map((finding) => ({ ...finding, label: errorBadge(finding.kind) }));
  const breaches = program.breaches.map((breach) => ({ ...breach, label: errorBadge("rule broken") }));
  const comments = (student.comments ?? [])
    .filter((comment) => comment.place && !comment.outdated && comment.place.problem === (program.problem ?? ""))
    .map((comment) => ({ ...comment.place, message: comment.text, label: commentBadge(comment), isComment: true }));
  return [...findings, ...breaches, ...comments];
}

function sourceListing(program, source, remarks) {
  // A file that was cut for size ends in a line such as "[120 more bytes]". `split` also returns the text of the
  // pattern's group, so `amountCut` is "120 more bytes", or undefined if the file is whole.
  const [code, amountCut] = source.text.split(/\n\[(\d+ more bytes)\]\n$/);
  const lines = colouredLines(source.name, code.replace(/\n$/, ""));
  const rows = lines.map((text, lineIndex) => listingRow(lineIndex + 1, text, remarks));

  const table = element("table", { className: "listing" }, rows);
  Object.assign(table.dataset, { problem: program.problem ?? "", file: source.name });
  const content = [table];
  if (amountCut) {
    const hint = `${amountCut} are cut for size. \`grade --sources DIR\` writes the whole files.`;
    content.push(element("p", {}, faintText(hint)));
  }
  return content;
}

function listingRow(lineNumber, text, remarksOnFile) {
  const remarks = remarksOnFile.filter((remark) => remark.line === lineNumber);
  const remarkBoxes = remarks.map((remark) => element("div", { className: "remark" }, remark.label, remark.message));
  let className = remarks.length > 0 ? "commented" : "";
  if (remarks.some((remark) => !remark.isComment)) className = "flagged";
  return element("tr", { className }, element("th", {}, lineNumber), element("td", {}, text, remarkBoxes));
}
