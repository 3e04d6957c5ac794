// A student's files, with the findings and the breaches on their lines.

import { element, faint, folded, line, tag } from "./elements.js";

function remarksOf(program) {
  const findings = (program.findings ?? []).map((own) => ({ ...own, label: own.kind }));
  return [...findings, ...program.breaches.map((own) => ({ ...own, label: "rule broken" }))];
}

export function findingsView(program) {
  const finding = (own) =>
    element(
      "div",
      { className: "advice" },
      element(
        "p",
        {},
        tag(own.kind, "WA"),
        element("strong", {}, `${own.file}:${own.line} `),
        element("code", {}, own.source),
      ),
      element("p", {}, own.message, " ", own.detail && faint(`(${own.detail})`)),
    );
  return [(program.findings ?? []).map(finding), program.breaches.map((own) => line("Rule broken", own.message))];
}

function listing(source, remarks) {
  const row = (text, at) => {
    const here = remarks.filter((own) => own.line === at + 1);
    const notes = here.map((own) => element("div", { className: "remark" }, tag(own.label, "WA"), own.message));
    return element(
      "tr",
      { className: here.length ? "flagged" : "" },
      element("th", {}, at + 1),
      element("td", {}, text, notes),
    );
  };
  const [text, cut] = source.text.split(/\n\[(\d+ more bytes)\]\n$/);
  return [
    element("table", { className: "listing" }, text.replace(/\n$/, "").split("\n").map(row)),
    cut && element("p", {}, faint(`${cut} are cut for size. \`grade --sources DIR\` writes the whole files.`)),
  ];
}

export function sourcesView(program) {
  const file = (source, at) => {
    const remarks = remarksOf(program).filter((own) => own.file === source.name);
    const open = remarks.length > 0 || (at === 0 && !program.problem);
    return folded({ open }, source.name, listing(source, remarks));
  };
  return program.sources && [element("h3", {}, "Source"), program.sources.map(file)];
}
