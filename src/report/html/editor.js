// The two forms of the marking page: one for a comment, and one for a student's points and remarks.

import { addComment, editCells, rewordComment, toggleComment } from "./actions.js";
import { data } from "./data.js";
import { element, faintText } from "./elements.js";
import { formatScore } from "./format.js";
import { selection } from "./selection.js";

const CELL_LABELS = { adjust: "Add to the mark", score: "Replace the mark with", comment: "A word to the student" };

function rubricParts() {
  return data.settings.rubric ?? [];
}

/** Opens a form, in which Enter saves and Escape cancels. */
function openForm(title, fields, onSave) {
  const saveButton = element("button", { className: "primary" }, "Save");
  const cancelButton = element("button", { type: "button", onclick: () => close() }, "Cancel");
  const footer = element("p", { className: "bar" }, saveButton, cancelButton, faintText("Enter saves, Esc cancels"));
  const form = element("form", {}, element("h2", {}, title), fields, footer);
  const dialog = element("dialog", { onclose: () => dialog.remove() }, form);
  const close = () => {
    dialog.close();
    dialog.remove();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    close();
    onSave();
  };
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.target.matches("button")) return;
    event.preventDefault();
    form.requestSubmit();
  };
  document.body.append(dialog);
  dialog.showModal();
  return close;
}

function labelled(label, control) {
  return element("label", {}, faintText(label), control);
}

/** Returns the fields of a comment, and a function that reads them. */
function wordingFields(wording) {
  const text = element("textarea", { name: "text", value: wording.text, rows: 3, required: true, maxLength: 4000 });
  const points = element("input", {
    name: "points",
    value: wording.points ? formatScore(-wording.points) : "",
    pattern: "\\s*-?(\\d+[.,]?\\d*|[.,]\\d+)\\s*",
    placeholder: "0",
    inputMode: "decimal",
  });
  const options = rubricParts().map(({ name }) =>
    element("option", { value: name, selected: name === wording.part }, name),
  );
  const part = element("select", { name: "part" }, options);
  const pointFields = element("div", { className: "bar" }, labelled("Points taken", points), labelled("From", part));

  const read = () => {
    const pointsTaken = Number(points.value.replace(",", "."));
    return { text: text.value.trim(), part: pointsTaken ? part.value : null, points: 0 - pointsTaken };
  };
  return { fields: [labelled("Comment", text), options.length > 0 && pointFields], read };
}

export function openNewComment() {
  const { line, student } = selection;
  const { fields, read } = wordingFields({ text: "" });
  const pick = (comment) => {
    close();
    toggleComment(comment);
  };
  // The keyboard has a key for each of these, so Tab passes over them.
  const knownComments = data.marking.comments.map((comment) =>
    element("button", { type: "button", tabIndex: -1, onclick: () => pick(comment) }, comment.wording.text),
  );
  const title = line ? `Comment on ${line.file}:${line.line}` : `Comment for ${student.label}`;
  const close = openForm(title, [fields, element("div", { className: "known" }, knownComments)], () =>
    addComment(read()),
  );
}

export function openSharedComment(comment) {
  const { fields, read } = wordingFields(comment.wording);
  const hasIt = (student) => student.comments.some((use) => use.comment_id === comment.id);
  const title = `Change it for all who have it (${data.students.filter(hasIt).length})`;
  openForm(title, fields, () => rewordComment(comment, read()));
}

export function openPoints() {
  const seenCells = { ...selection.student.cells };
  const partLabels = rubricParts().map((part) => [part.name, `${part.name}, out of ${formatScore(part.points)}`]);
  const controls = new Map();
  const fields = [...partLabels, ...Object.entries(CELL_LABELS)].map(([column, label]) => {
    const control = element(column === "comment" ? "textarea" : "input", { name: column, value: seenCells[column] });
    controls.set(column, control);
    return labelled(label, control);
  });
  const typedCells = () => Object.fromEntries([...controls].map(([column, control]) => [column, control.value]));
  openForm(`Points for ${selection.student.label}`, fields, () => editCells(seenCells, typedCells()));
  controls.values().next().value.select();
}
