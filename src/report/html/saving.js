// Sends a marker's actions to the server, one after another, and takes in what has changed there.
// `store/marking/requests.rs` lists the requests. The page shows a mark only once the server has saved it.

import { data } from "./data.js";

export const saving = {
  pendingCount: 0,
  hasChangedMarks: false,
  /** A sentence for each action that was not saved. */
  failures: [],
  /** For each saved action, its student and the requests that take it back. */
  undoSteps: [],
};

const studentsById = new Map(data.students.map((student) => [student.id, student]));
let lastTask = Promise.resolve();

/**
 * Queues an action. `makeRequests` is called only when the earlier actions have been answered, so that it sees their
 * effects. `description` says what was lost if the action fails.
 */
export function save(student, description, makeRequests, { canBeUndone = true } = {}) {
  saving.pendingCount += 1;
  announce("savingchange");
  lastTask = lastTask.then(async () => {
    try {
      const undoRequests = await exchange(makeRequests());
      if (canBeUndone && undoRequests.length > 0) saving.undoSteps.push({ student, requests: undoRequests });
    } catch (error) {
      const cause = error instanceof TypeError ? "fleetgrade mark has ended; start it again" : error.message;
      saving.failures.push(`Not saved: ${description} for ${student.label}. ${cause}.`);
    }
    saving.pendingCount -= 1;
    announce("savingchange");
  });
  return lastTask;
}

/** Fetches what other tabs and markers have done. A failure will show with the next action. */
export function fetchOthersChanges() {
  lastTask = lastTask.then(() => exchange([])).catch(() => {});
}

export function whenAllIsSaved(callback) {
  lastTask.then(callback);
}

async function exchange(requests) {
  const { assignment, version } = data.marking;
  const body = JSON.stringify({ assignment, version, requests });
  const response = await fetch(location.pathname, { method: "POST", body });
  const reply = await response.json();
  if (reply.version > version) {
    Object.assign(data.marking, { version: reply.version, comments: reply.comments });
    for (const changes of reply.students) Object.assign(studentsById.get(changes.id) ?? {}, changes);
    saving.hasChangedMarks = true;
    announce("markschange");
  }
  if (reply.error) throw new Error(reply.error);
  return reply.undo;
}

function announce(eventName) {
  dispatchEvent(new Event(eventName));
}
