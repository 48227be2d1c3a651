// Shows the student's code, with its docstrings folded, and keeps a line of it in view.

const MOST_HANG = 24; // the deepest indent that a wrapped line keeps

function colouredLine(file, line) {
  const code = make("code");
  code.innerHTML = run.sources[file]?.[line - 1] ?? ""; // which was escaped as it was coloured
  return code;
}

// Shows a place, which is the step that is running or else a line that the reader looks at.
function showLine(place, step) {
  const source = byId("source");
  if (source.dataset.file !== place.file) fillSource(place.file);
  for (const item of source.querySelectorAll(".current, .looked-at")) item.classList.remove("current", "looked-at");
  if (step?.file === place.file) source.children[step.line - 1]?.classList.add("current");
  const item = source.children[place.line - 1];
  if (!item) return;
  item.hidden = false;
  item.classList.toggle("looked-at", place !== step);
  const top = item.offsetTop - source.scrollTop;
  const margin = source.clientHeight / 8;
  if (top < margin || top + item.offsetHeight > source.clientHeight - margin) {
    source.scrollTop = item.offsetTop + item.offsetHeight / 2 - source.clientHeight / 2;
  }
}

function fillSource(file) {
  const items = (run.sources[file] ?? []).map((_, index) => {
    const code = colouredLine(file, index + 1);
    code.style.setProperty("--indent", `${Math.min(code.textContent.search(/\S|$/), MOST_HANG)}ch`);
    const number = make("span", "number");
    number.dataset.line = index + 1;
    return make("li", "", number, code);
  });
  for (const clue of run.clues) {
    if (clue.file === file) items[clue.line - 1]?.classList.add("clue");
  }
  for (const [first, last] of run.docstrings[file] ?? []) fold(items[first - 1], items.slice(first, last));
  byId("source").replaceChildren(...items);
  byId("source").dataset.file = byId("file").value = file;
}

function fold(opening, rest) {
  const unfold = button("link unfold", () => {
    for (const item of rest) item.hidden = false;
    opening.classList.remove("folded");
    unfold.remove();
  }, "more");
  unfold.title = "Show the rest of the docstring";
  for (const item of rest) item.hidden = true;
  opening.classList.add("folded");
  opening.append(unfold);
}
