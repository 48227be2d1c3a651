// Moves from step to step, and keeps the code, the caption and the panes in line with the step.

const bodyOf = (id) => byId(id).querySelector(".body");

const reader = { opened: new Set(), unfolded: new Set(), part: null, jump, look };
let current; // the step that is shown, if there are any
let graphShown;

// Shows a step. With `after`, the step that follows its line, the pictures show what the line did.
function go(step, after) {
  if (!step) return;
  current = step;
  const clues = run.clues.filter((clue) => clue.at === step.at);
  const drawn = after ? { ...step, at: after.at, variables: after.variables } : step;
  const picture = new Picture(drawn, after ? step.at : steps[step.number - 1]?.at ?? step.at, reader);
  const caption = after ? `The pictures are from just after line ${step.line} ran.` : whatHappens(step, picture.reached);
  reader.redraw = () => go(step, after);
  showLine(step, step);
  byId("said").replaceChildren(...clues.map(clueText), caption);
  bodyOf("stack").replaceChildren(...picture.frames());
  const cards = picture.cards();
  bodyOf("objects").replaceChildren(...cards, make("p", "note", cards.length ? run.caveat : "No variable holds an object here."));
  showGraph(drawn);
  const pieces = step === steps.at(-1) ? run.output : run.output.slice(0, step.pieces);
  byId("output").textContent = pieces.join("") || "(nothing)";
  byId("slider").value = step.number;
  byId("counter").value = `${step.number + 1} of ${steps.length}`;
  for (const [id, target] of Object.entries(MOVES)) byId(id).disabled = !target();
  markClues(clues);
}

const isPastGraph = (at) => run.graphEnds !== null && at >= run.graphEnds;

function showGraph(step) {
  const [, picture] = run.graphs[countUpTo(run.graphs, step.at, ([at]) => at) - 1] ?? [];
  const html = isPastGraph(step.at) ? "<p>The search could not be followed this far, so its graph is not drawn.</p>" : picture;
  if (!html || html === graphShown) return;
  graphShown = html;
  bodyOf("graph").innerHTML = html; // which the kit drew, with every word escaped
}

function markClues(clues) {
  for (const [index, clue] of run.clues.entries()) {
    byId("clues").children[index].setAttribute("aria-pressed", clues.includes(clue));
  }
}

// Goes far, in a way that the browser's own Back button undoes.
function jump(step, after) {
  history.replaceState(current.number, "");
  history.pushState(step.number, "");
  go(step, after);
}

// Shows a line without moving from the step.
function look(place) {
  showLine(place, current);
  if (!place.message) return;
  const stay = current ? `(The pictures are still those of step ${current.number + 1}.)` : "";
  byId("said").replaceChildren(clueText(place), stay);
  markClues([place]);
}

function goToNextRun(file, line) {
  const runs = steps.filter((step) => step.file === file && step.line === line);
  const next = runs.find((step) => step.number > current.number) ?? runs[0];
  if (next) jump(next);
  else look({ file, line, message: `No run of line ${line} was recorded.` });
}

function openClue(clue, move) {
  const step = stepAt(clue.at);
  if (!step) return look(clue);
  reader.part = clue.part;
  if (clue.part) reader.opened.add(clue.part[0]);
  // A clue tells what its line did, so that is what is drawn, unless it is about a call on the line.
  const after = stepAfterLine(step);
  const hasEffects = effectsOf(step, reachFrom(stackAt(step), step, reader.opened)).length > 0;
  move(step, hasEffects && (clue.part || after.number === step.number + 1) ? after : undefined);
  revealPartInQuestion();
}

function revealPartInQuestion() {
  const body = bodyOf("objects");
  const shown = body.querySelector(".in-question") ?? body.querySelector(".asked");
  const below = shown ? shown.getBoundingClientRect().bottom - body.getBoundingClientRect().bottom : 0;
  if (below > 0) body.scrollTop += below + body.clientHeight / 3;
}

// Makes each place that the message names lead to its clue, or else to its first run. Returns them.
function linkPlaces() {
  const places = [];
  for (const part of byId("message").querySelectorAll(".code, .prose")) {
    const [named, file, line] = part.textContent.match(/^(\S+) line (\d+)/) ?? [];
    if (!Object.hasOwn(run.sources, file)) continue;
    const isThere = (other) => other.file === file && other.line === Number(line);
    const place = run.clues.find(isThere) ?? { file, line: Number(line), at: steps.find(isThere)?.at ?? null };
    part.replaceChildren(button("link", () => openClue(place, jump), named), part.textContent.slice(named.length));
    places.push(place);
  }
  return places;
}

// The graph comes first only if a search is under way in it.
function firstPane(place) {
  if (!current || place?.at === null) return "message";
  return run.graphs[1]?.[0] <= current.at && !isPastGraph(current.at + 1) ? "graph" : "objects";
}

function showPane(name) {
  for (const tab of byId("tabs").children) tab.setAttribute("aria-pressed", tab.dataset.pane === name);
  for (const pane of document.querySelectorAll(".pane")) pane.classList.toggle("chosen", pane.id === name);
}

const queueSteps = [...new Set(run.queueChanges.map(stepFrom))].filter(Boolean);
const later = (test) => steps.find((step) => step.number > current.number && test(step));
const isOutside = (step) => step.frame !== current.frame && !isInside(step.frame, current.frame);
const isEnd = (step) => step.frame === current.frame && ["return", "yield", "leave"].includes(step.kind);

// The step that each button leads to, if any.
const MOVES = {
  back: () => steps[current.number - 1],
  next: () => steps[current.number + 1],
  over: () => later((step) => !isInside(step.frame, current.frame)),
  out: () => later((step) => isEnd(step) || isOutside(step)),
  "queue-back": () => queueSteps.filter((step) => step.number < current.number).at(-1),
  "queue-next": () => queueSteps.find((step) => step.number > current.number),
};
const KEYS = { ArrowLeft: "back", ArrowRight: "next", o: "over", u: "out", q: "queue-next", Q: "queue-back" };

function listen() {
  for (const [id, target] of Object.entries(MOVES)) byId(id).onclick = () => go(target());
  for (const tab of byId("tabs").children) tab.onclick = () => (showPane(tab.dataset.pane), revealPartInQuestion());
  byId("slider").oninput = (event) => go(steps[event.target.value]);
  byId("file").onchange = (event) => look({ file: event.target.value, line: 0 });
  byId("source").onclick = ({ target, currentTarget }) => {
    if (target.dataset.line) goToNextRun(currentTarget.dataset.file, Number(target.dataset.line));
  };
  addEventListener("popstate", (event) => go(steps[event.state]));
  addEventListener("keydown", (event) => {
    const isTaken = event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select");
    if (!current || !KEYS[event.key] || isTaken) return;
    event.preventDefault();
    go(MOVES[KEYS[event.key]]());
  });
  addEventListener("mouseover", ({ target }) => {
    const number = target.closest("[data-object]")?.dataset.object;
    for (const other of document.querySelectorAll("[data-object]")) other.classList.toggle("same", other.dataset.object === number);
  });
}

function begin() {
  const files = Object.keys(run.sources);
  byId("file").append(...files.map((file) => new Option(fileTitle(file), file)));
  byId("slider").max = steps.length - 1;
  byId("counter").style.minWidth = `${2 * String(steps.length).length + 3}ch`;
  byId("queue-buttons").hidden = !queueSteps.length;
  for (const [index, clue] of run.clues.entries()) {
    const opener = button("", () => openClue(clue, jump), make("span", "long", "Clue "), index + 1);
    opener.title = `${clue.message} ${clue.file} line ${clue.line}`;
    byId("clues").append(opener);
  }
  document.body.classList.toggle("no-graph", !run.graphs.length);
  document.body.classList.toggle("no-steps", !steps.length);
  listen();
  if (files.length) fillSource(files[0]);
  if (!steps.length) byId("said").textContent = "None of your lines ran, so there is nothing to step through.";
  const places = [...run.clues, ...linkPlaces()];
  const place = places.find(({ at }) => run.opening === null || at === run.opening);
  go(stepAt(run.opening ?? place?.at) ?? (place ? undefined : queueSteps[0]) ?? steps[0]);
  showPane(firstPane(place));
  if (place) openClue(place, go);
}

begin();
