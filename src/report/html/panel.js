// Draws the marker's panel: the rubric, the list of comments, and what is offered for this student.

import { commentOnFault, finishAndMoveOn, toggleChecked, toggleComment, unusedFaults } from "./actions.js";
import { viewLink } from "./address.js";
import { data, programsOf } from "./data.js";
import { openNewComment, openPoints, openSharedComment } from "./editor.js";
import { element, faintText, labelledLine } from "./elements.js";
import { formatPoints, formatScore } from "./format.js";
import { groupsOf, selection } from "./selection.js";

/** The key of each comment in the list. The letters are those that mean nothing else. */
export const COMMENT_KEYS = [..."1234567890abdhiloqrstvwyzABCDEFGHIJKLMNOPQRSTUVWXYZ"];

const MAX_LISTED_CLASSMATES = 8;

const KEY_HELP = [
  ["j k", "line"],
  ["e", "edit a comment"],
  ["u", "undo"],
  ["m", "next unmarked"],
  ["n p", "next, previous"],
  ["Esc", "the class"],
];

/** `onGroupChange` is called when the marker clicks a group. */
export function panelContent(student, onGroupChange) {
  const help = KEY_HELP.map(([keys, meaning]) => element("span", {}, element("kbd", {}, keys), meaning));
  return [
    student.changed_since_marked && changedCodeNotice(),
    rubricSection(student),
    element("h3", {}, "Comments"),
    data.marking.comments.map((comment, index) => commentLine(student, comment, COMMENT_KEYS[index])),
    keyButton("c", "New comment", openNewComment),
    offersSection(student, onGroupChange),
    labelledLine("Marked by", student.markers.join(", ")),
    element("p", { className: "keys faint" }, help),
  ];
}

function keyButton(key, content, onclick, properties = {}) {
  const button = element("button", { type: "button", className: "choice", onclick, ...properties });
  button.append(element("kbd", {}, key ?? ""), element("span", {}, content));
  return button;
}

function changedCodeNotice() {
  const notice = "This code has changed since it was marked. The points and comments still count. Enter confirms them.";
  return element("p", { className: "concern" }, notice);
}

function rubricSection(student) {
  const parts = student.rubric.map((part) => {
    const isMarked = part.score !== null;
    const score = formatScore(isMarked ? part.score : scoreIfFinished(student, part));
    const amount = element("strong", { className: isMarked ? "" : "faint" }, score);
    return element(
      "p",
      { className: "bar part" },
      element("span", {}, part.name),
      element("span", {}, amount, ` of ${formatScore(part.max_score)}`),
    );
  });
  const finishTitle = student.isLeft ? "Done, and next" : "Marked; go to the next";
  const className = `choice ${student.isLeft ? "primary" : "AC"}`;
  return [
    parts,
    keyButton("Enter", finishTitle, finishAndMoveOn, { className }),
    keyButton("=", "Type points", openPoints),
  ];
}

function scoreIfFinished(student, part) {
  const comments = student.comments.filter((comment) => comment.part === part.name);
  const score = comments.reduce((sum, comment) => sum + comment.points, part.max_score);
  return Math.min(Math.max(score, 0), part.max_score);
}

function commentLine(student, comment, key) {
  const { text, part, points } = comment.wording;
  const useCount = student.comments.filter((use) => use.comment_id === comment.id).length;
  const details = [points !== 0 && `${part} ${formatPoints(points)}`, useCount > 1 && `${useCount} times`];
  const content = [text, " ", element("small", {}, details.filter(Boolean).join(", "))];
  const choice = keyButton(key, content, () => toggleComment(comment), { ariaPressed: String(useCount > 0) });
  const edit = element("button", { type: "button", onclick: () => openSharedComment(comment) }, "edit");
  return element("div", { className: "shared" }, choice, edit);
}

function offersSection(student, onGroupChange) {
  const offers = unusedFaults(student).map((fault, index) =>
    keyButton(index === 0 ? "f" : "", ["Comment: ", faintText(fault.text)], () => commentOnFault(fault)),
  );
  if (programsOf(student).some((program) => program.doubts || program.checked_doubts) || student.doubts) {
    offers.push(keyButton("x", "The doubts are checked", toggleChecked, { ariaPressed: String(student.isChecked) }));
  }
  offers.unshift(...groupsOf(student).map((group) => groupOffer(group, onGroupChange)));
  return offers.length > 0 && [element("h3", {}, "For this student"), offers];
}

function groupOffer(group, onGroupChange) {
  const isSelected = group.title === selection.group?.title;
  const toggle = () => {
    selection.group = isSelected ? null : group;
    onGroupChange();
  };
  const { classmates, title } = group;
  const links = classmates
    .slice(0, MAX_LISTED_CLASSMATES)
    .map((classmate) => [viewLink({ student: classmate.id, case: "" }, classmate.label), " "]);
  return [
    keyButton("g", `${title}: ${group.cause ? "comment on" : "mark"} ${classmates.length} more at once`, toggle, {
      ariaPressed: String(isSelected),
    }),
    element("p", { className: "classmates" }, links, classmates.length > MAX_LISTED_CLASSMATES && "…"),
  ];
}
