// One student: the mark, the mistake, the differences, the boards and the source.

function boardTable(board) {
  const kind = (symbol) => ("TX".includes(symbol) ? "struck" : "SV#".includes(symbol) ? "solid" : "");
  const row = (symbols, at) => element("tr", {},
    element("th", {}, board.row_labels[at]),
    [...symbols].map((symbol, column) => {
      const isMarked = board.mark?.[0] === at && board.mark[1] === column;
      return element("td", { className: `${kind(symbol)} ${isMarked ? "marked" : ""}` }, symbol === "." ? "" : symbol);
    }));
  return element("table", { className: "board" },
    board.title && element("caption", {}, board.title),
    element("tr", {}, ["", ...board.column_labels].map((label) => element("th", {}, label))),
    board.rows.map(row));
}

function figure(picture) {
  return element("figure", {},
    element("figcaption", { className: "faint" }, picture.caption),
    element("div", { className: "beside" }, picture.boards.map(boardTable)));
}

function differenceTable(difference) {
  const side = (line, kind) => [
    element("td", { className: "faint" }, line?.[0]),
    element("td", { className: line ? kind : "" }, line?.[1]),
  ];
  return element("table", { className: "difference" },
    element("tr", { className: "faint" }, ["", "expected", "", "actual"].map((title) => element("th", {}, title))),
    difference.rows.map((row) => element("tr", {},
      side(row.expected, row.differs ? "AC" : ""), side(row.actual, row.differs ? "WA" : ""))));
}

const block = (text) => element("pre", { tabIndex: 0 }, text);
const folded = (title, text, open = false) => element("details", { open }, element("summary", {}, title), block(text));

function failureView(title, failure, showsInput) {
  return [
    element("h3", {}, title),
    element("p", {}, tag(failure.verdict, failure.verdict), failure.message),
    failure.arguments && block(`PROGRAM ${failure.arguments}`),
    (failure.files ?? []).map((file) => folded(`The file ${file.name}`, file.text, showsInput)),
    element("div", { className: "beside" },
      showsInput && failure.input && block(failure.input),
      failure.difference && differenceTable(failure.difference),
      (failure.pictures ?? []).map(figure)),
    failure.stderr && folded("Standard error", failure.stderr, true),
    !showsInput && failure.input && folded("Input", failure.input),
  ];
}

function adviceView(student) {
  return element("div", { className: "advice" },
    element("p", {}, element("strong", {}, student.named)),
    student.mistakes.map((name) => element("p", {}, data.advice[name])));
}

const line = (label, text) => text && element("p", {}, element("span", { className: "faint" }, `${label}: `), text);

function markView(student) {
  return element("p", {}, tag(student.verdict, student.verdict),
    element("strong", {}, `${mark(student.score)} of ${mark(student.max_score)}`),
    `, with ${student.passed} of ${count(student.total, "case")} passed `, !student.problem && flags(student));
}

/** What one program did, whether it is the whole hand-in or one problem of a lab. */
function programView(student) {
  const lost = (student.parts ?? []).map((part) => `${part.name} ${mark(part.earned)} of ${mark(part.points)}`);
  return [
    line("Points lost in", lost.join("; ")),
    line("Wins", winRates(student)),
    line("Written for", student.written_for),
    student.breaches.map((breach) => line("Rule broken", breach)),
    (student.doubts ?? []).map((doubt) => line(`Doubt (${doubt.kind})`, `it ${doubt.message}`)),
    student.named && adviceView(student),
    student.smallest && failureView("Smallest failing input", student.smallest.failure, true),
    student.failure
      ? failureView(`First failure: ${student.failure.case}`, student.failure, false)
      : [student.compiler_message ? block(student.compiler_message) : element("p", {}, student.message),
        student.final_boards && !student.problem &&
          [element("h3", {}, `Final boards of ${data.cases[0].name}`), figure(student.final_boards)]],
    student.sources && element("h3", {}, "Source"),
    (student.sources ?? []).map((source, at) => folded(source.name, source.text, at === 0 && !student.problem)),
  ];
}

function remarksView(student) {
  return [line("Your comment", student.override?.comment), (student.notes ?? []).map((note) => line("Note", note))];
}

function openStudent(student) {
  const dialog = byId("student");
  const others = student.twins.filter((twin) => twin !== student).map((twin) => twin.id);
  const problemView = (own) => [element("hr", {}), element("h2", {}, own.problem), markView(own), remarksView(own), programView(own)];
  dialog.replaceChildren(element("div", {},
    element("div", { className: "bar" },
      element("h2", { id: "student-title" }, student.id),
      student.name && element("span", {}, student.name),
      button(() => dialog.close(), "Close")),
    markView(student),
    element("p", {}, cells(student)),
    line("Identical to", others.join(", ")),
    remarksView(student),
    student.problems.length ? student.problems.map(problemView) : programView(student)));
  dialog.showModal();
  dialog.scrollTop = 0;
}
