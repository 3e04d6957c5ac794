// Shows a student's source files, and the remarks on their lines.
//
// A remark is either a *finding*, which is a line where the program goes wrong, or a *breach*, which is a
// line that breaks one of the teacher's rules.

import { collapsible, element, errorBadge, faintText, labelledLine } from "./elements.js";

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
export function sourcesView(program) {
  if (!program.sources) return null;

  const allRemarks = remarksOn(program);
  const isOneOfSeveralProblems = Boolean(program.problem);
  const sections = program.sources.map((source, fileIndex) => {
    const remarks = allRemarks.filter((remark) => remark.file === source.name);
    // The first file starts unfolded, unless the page has several problems and would grow too long.
    const isOpenByDefault = fileIndex === 0 && !isOneOfSeveralProblems;
    const isOpen = remarks.length > 0 || isOpenByDefault;
    return collapsible({ open: isOpen }, source.name, sourceListing(source, remarks));
  });
  return [element("h3", {}, "Source"), sections];
}

/** Each remark has a `file`, a `line`, a `message`, and a `label` for its badge. */
function remarksOn(program) {
  const findings = (program.findings ?? []).map((finding) => ({ ...finding, label: finding.kind }));
  const breaches = program.breaches.map((breach) => ({ ...breach, label: "rule broken" }));
  return [...findings, ...breaches];
}

function sourceListing(source, remarks) {
  // A file that was cut for size ends in a line such as "[120 more bytes]". `split` also returns the text of the
  // pattern's group, so `amountCut` is "120 more bytes", or undefined if the file is whole.
  const [code, amountCut] = source.text.split(/\n\[(\d+ more bytes)\]\n$/);
  const lines = code.replace(/\n$/, "").split("\n");
  const rows = lines.map((text, lineIndex) => listingRow(lineIndex + 1, text, remarks));

  const content = [element("table", { className: "listing" }, rows)];
  if (amountCut) {
    const hint = `${amountCut} are cut for size. \`grade --sources DIR\` writes the whole files.`;
    content.push(element("p", {}, faintText(hint)));
  }
  return content;
}

function listingRow(lineNumber, text, remarksOnFile) {
  const remarkBoxes = remarksOnFile
    .filter((remark) => remark.line === lineNumber)
    .map((remark) => element("div", { className: "remark" }, errorBadge(remark.label), remark.message));
  const className = remarkBoxes.length > 0 ? "flagged" : "";
  return element("tr", { className }, element("th", {}, lineNumber), element("td", {}, text, remarkBoxes));
}
