// Decides which students match what the teacher types into the search box.
//
// A *verdict* is a code for a result, such as AC (accepted) or RE (runtime error). A student has one *program* for
// each problem of the assignment.

import { causeOfFailure, programsOf, VERDICTS } from "./data.js";
import { studentBadges } from "./indicators.js";

/** Unicode cannot split these letters into a plain letter and an accent. Each has the spelling that people type. */
const PLAIN_SPELLINGS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };

/** Removes letter case and accents, so that "Łúno" becomes "luno". */
function normalise(text) {
  // NFD makes each accent a character of its own, which \p{M} then matches.
  const withoutAccents = text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
  // A name may have any of these apostrophes, and a phone types a curly one unasked.
  const withPlainApostrophes = withoutAccents.replace(/[‘’ʼ`´]/g, "'");
  return withPlainApostrophes.replace(/\P{ASCII}/gu, (letter) => PLAIN_SPELLINGS[letter] ?? letter);
}

/** Whether every word of the search fits the student's id, their name, or what went wrong for them. */
export function matchesSearch(student, search) {
  if (search === "") return true;
  const idAndName = normalise(`${student.id} ${student.name ?? ""}`);
  const searchableText = `${idAndName} ${normalise(describeResult(student))}`;

  const words = search.split(/\s+/);
  return words.every((word) => matchesWord(word, student, idAndName, searchableText));
}

/** Whether one word of the search fits a student. A word that spells a verdict is treated specially. */
function matchesWord(word, student, idAndName, searchableText) {
  const upperCaseWord = word.toUpperCase();
  const isVerdict = Object.hasOwn(VERDICTS, upperCaseWord);
  if (!isVerdict) return searchableText.includes(normalise(word));
  if (hasVerdict(student, upperCaseWord)) return true;

  // "RE" means only the verdict, but "re" or "Re" may also be the start of a name such as Rebecca.
  const isTypedInCapitals = word === upperCaseWord;
  if (isTypedInCapitals) return false;
  return hasWordStartingWith(idAndName, normalise(word));
}

/** Joins all the words that the page uses for a student's result. */
function describeResult(student) {
  const verdictMeanings = programsOf(student).map((program) => VERDICTS[program.verdict].meaning);
  const mistakeNames = student.named;
  // A finding is a source line at which the program goes wrong.
  const findings = (student.findings ?? []).map((finding) => `${finding.kind} ${finding.cause}`);
  const shapes = programsOf(student).flatMap((program) => program.shapes);
  const badges = studentBadges(student).map((shownBadge) => shownBadge.textContent);
  const doubtKinds = (student.doubts ?? []).map((doubt) => doubt.kind);
  const causes = [mistakeNames, causeOfFailure(student), student.message];
  return [verdictMeanings, causes, findings, shapes, badges, doubtKinds].flat().join(" ");
}

/** A student is accepted (AC) only if they passed every problem. For any other verdict, one problem is enough. */
function hasVerdict(student, verdict) {
  if (verdict === "AC") return student.verdict === "AC";
  return programsOf(student).some((program) => program.verdict === verdict);
}

function hasWordStartingWith(text, start) {
  return text.split(" ").some((word) => word.startsWith(start));
}
