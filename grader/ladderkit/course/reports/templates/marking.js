// A "row" is what one marker gave one write-up: { student, by, read, when, values, outOf }.
// `read` is the version of the write-up. A row that the browser keeps is a "draft".
const page = document.querySelector("main").dataset;
const byId = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const who = byId("who");
const columns = JSON.parse(page.columns);
const rubric = [...document.querySelector("section").querySelectorAll("[data-most]")];
const outOf = Object.fromEntries(rubric.map((box) => [box.name, Number(box.dataset.most)]));
const papers = [...document.querySelectorAll("section")].map(paperIn);
const current = () => papers[who.selectedIndex];
const MOST_OFFERED = 30;
// On a Mac, Option and a digit types a character such as # or [.
const REUSE_KEY = navigator.platform.startsWith("Mac") ? "Ctrl" : "Alt";

let marker = "";
let drafts = new Map(); // the marker's, by student
let lastSave = { at: 0, rows: {} }; // `rows` has the `when` of each student's saved row
let usedComments = [];
let isAtRisk = false;

// ---- Rows

// A leading zero is refused, since "01" is two marks run together.
const NUMBER = /^((0|[1-9]\d*)([.,]\d{0,2})?|[.,]\d\d?)$/;
const numberIn = (text) => (NUMBER.test(text.trim()) ? Number(text.replace(",", ".")) : NaN);
const rounded = (number) => Math.round(100 * number) / 100;
const folded = (name) => name.normalize("NFKC").toUpperCase().toLowerCase().replace(/\s+/g, " ").trim();
const isMine = (row) => folded(row.by) === folded(marker);
const isBlank = (row) => Object.values(row.values).every((value) => !value.trim());
const latest = (rows) => rows.filter(Boolean).sort((a, b) => b.when - a.when)[0];
const isChanged = ({ shown, version }) => Boolean(shown.read) && shown.read !== version;
const isDone = (paper) => !isChanged(paper) && paper.boxes.every((box) => box.validity.valid);

function valuesIn(boxes) {
  return Object.fromEntries(boxes.map((box) => [box.name, box.value]));
}

// One write-up on the page. `sheet` is the row that the page came with, and `shown` is the row in its boxes.
function paperIn(section) {
  const { student, members, version, by, read, edited } = section.dataset;
  const boxes = [...section.querySelectorAll("form [name]")];
  const sheet = { student, by, read, when: Number(edited), values: valuesIn(boxes), outOf };
  const marks = boxes.filter((box) => box.dataset.most);
  const name = section.querySelector("h1").textContent;
  const option = who.appendChild(new Option());
  const parts = { section, option, boxes, marks, comment: boxes.at(-1) };
  return { ...parts, student, name, members: JSON.parse(members), version, sheet, shown: sheet };
}

// A row's values for today's boxes. If a line of the rubric has other points now, its mark keeps its share.
function valuesOf(row) {
  const scaled = { ...row.values };
  for (const [name, most] of Object.entries(outOf)) {
    const [mark, was] = [numberIn(row.values[name] ?? ""), row.outOf[name]];
    if (was && was !== most && !Number.isNaN(mark)) scaled[name] = String(rounded((mark * most) / was));
  }
  return scaled;
}

// The latest row that this marker gave a write-up, if they gave it any.
function ownRow({ student, members, version, sheet }) {
  const teammates = members.map((member) => drafts.get(member)).filter((draft) => draft?.read === version);
  return latest([sheet.when && isMine(sheet) && sheet, drafts.get(student), ...teammates]);
}

// All that belongs in this marker's sheet, with the marks for students who have moved to another page.
function ownRows() {
  const here = new Set(papers.map(({ student }) => student));
  const rows = papers.map((paper) => ({ ...ownRow(paper), student: paper.student })).filter(({ when }) => when);
  return [...rows, ...[...drafts.values()].filter(({ student }) => !here.has(student))];
}

// The marker's own row, unless another marker's has more to say about this version of the write-up.
function rowToShow(paper) {
  const { sheet, version } = paper;
  const own = ownRow(paper);
  if (!own || isMine(sheet) || isBlank(sheet)) return own ?? sheet;
  return isBlank(own) || (own.read !== version && sheet.read === version) ? sheet : own;
}

// ---- What the browser keeps, for each class and marker

const draftKey = ({ by, student }) => `${JSON.stringify([page.className, by])} ${student}`;
const saveKey = () => `saved ${JSON.stringify([page.className, folded(marker)])}`;
const nameKey = `marker ${page.className}`;
const isNameless = (draft) => folded(draft.by) === page.nobody;

function withStorage(use) {
  try {
    return use();
  } catch {
    byId("not-kept").hidden = false;
  }
}

function everyonesDrafts() {
  const prefix = `[${JSON.stringify(page.className)},`;
  const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  return withStorage(() => keys().map((key) => JSON.parse(localStorage.getItem(key)))) ?? [];
}

// Keep a draft, and say whether it will outlast the page.
function keep(draft) {
  drafts.set(draft.student, draft);
  const isKept = withStorage(() => (localStorage.setItem(draftKey(draft), JSON.stringify(draft)), true));
  isAtRisk ||= !isKept;
  return isKept;
}

// Take up what the browser has kept: from before a reload, or from another tab.
function restore() {
  if (!marker) return;
  const kept = everyonesDrafts();
  for (const draft of kept.filter(isMine)) drafts.set(draft.student, latest([drafts.get(draft.student), draft]));
  const keptSave = withStorage(() => JSON.parse(localStorage.getItem(saveKey())));
  if (keptSave?.at >= lastSave.at) lastSave = keptSave;
  byId("nameless").hidden = Boolean(page.marker) || !kept.some(isNameless);
  for (const paper of papers) {
    const row = rowToShow(paper);
    if (row !== paper.shown) fill(paper, row);
    showPaper(paper);
  }
  showHeader();
}

function edited(paper) {
  const { student, version, sheet, boxes } = paper;
  // Later than every row so far, even if another computer's clock made one.
  const when = Math.max(Date.now(), latest([sheet, ownRow(paper)]).when + 1);
  paper.shown = { student, by: marker, read: version, when, values: valuesIn(boxes), outOf };
  keep(paper.shown);
  showPaper(paper);
  showHeader();
}

// ---- Showing

function say(element, text) {
  // A screen reader would repeat a status that was set again.
  if (element.textContent !== text) element.textContent = text;
}

function fill(paper, row) {
  const values = valuesOf(row);
  for (const box of paper.boxes) box.value = values[box.name] ?? "";
  paper.shown = row;
  if (paper.marks.includes(document.activeElement)) document.activeElement.select();
}

function aboutAnothersRow({ sheet, shown, version }) {
  if (isMine(sheet) || isBlank(sheet)) return "";
  const other = sheet.by && !isNameless(sheet) ? sheet.by : "Someone";
  if (shown === sheet) return `${other} gave these marks. They are not in your sheet unless you make them yours.`;
  return sheet.read === version ? `${other} has marked this too. If you differ, the grade is held.` : "";
}

function showPaper(paper) {
  const part = (name) => paper.section.querySelector(`.rubric .${name}`);
  const given = [];
  for (const box of paper.marks) {
    const mark = numberIn(box.value);
    const isWrong = box.value !== "" && !(mark <= outOf[box.name]);
    box.setCustomValidity(isWrong ? `Type a number from 0 to ${box.dataset.most}.` : "");
    box.classList.toggle("wrong", isWrong);
    if (mark <= outOf[box.name]) given.push(mark);
  }
  say(paper.option, `${isDone(paper) ? "✓" : "○"} ${paper.name}`);
  if (paper !== current()) return;
  const left = paper.marks.length - given.length;
  say(part("total"), String(rounded(given.reduce((sum, mark) => sum + mark, 0))));
  say(part("left"), left ? `${left} to mark` : "");
  say(part("others"), aboutAnothersRow(paper));
  part("others").hidden = !part("others").textContent;
  part("changed").hidden = !isChanged(paper);
}

function showHeader() {
  const done = papers.filter(isDone).length;
  Object.assign(byId("bar"), { max: papers.length, value: done });
  say(byId("progress"), `${done} of ${papers.length} marked`);
  const gradedIn = new Map(papers.filter(({ sheet }) => isMine(sheet)).map(({ student, sheet }) => [student, sheet.when]));
  const rows = ownRows();
  const unsaved = rows.filter(({ student, when }) => when !== lastSave.rows[student] && when !== gradedIn.get(student));
  const time = new Date(lastSave.at).toLocaleString([], { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
  const [text, look] = unsaved.length
    ? [`Not saved: ${unsaved.length} write-up${unsaved.length > 1 ? "s" : ""}`, "unsaved"]
    : rows.length
      ? [lastSave.at ? `Saved ${time}` : "Saved", "good"]
      : ["Nothing to save yet", "quiet"];
  say(byId("saved"), text);
  byId("saved").className = look;
}

// ---- Comments to use again. Each line of a comment is offered by itself.

const linesOf = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);

function gatherComments() {
  const uses = new Map();
  for (const { values } of ownRows().sort((a, b) => a.when - b.when)) {
    for (const line of linesOf(values.comment ?? "")) uses.set(line, (uses.get(line) ?? 0) + 1);
  }
  usedComments = [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a));
}

// Offer the comments that hold the words being typed, or all of them if none does.
function offerComments(typed = "") {
  const isBegun = typed && !usedComments.includes(typed);
  const matches = isBegun ? usedComments.filter((line) => folded(line).includes(folded(typed))) : [];
  const present = linesOf(current().comment.value);
  const buttons = (matches.length ? matches : usedComments).slice(0, MOST_OFFERED).map((line, at) => {
    const button = make("button", { onclick: () => reuse(line, matches.length > 0) });
    button.setAttribute("aria-pressed", present.includes(line));
    button.append(make("bdi", { textContent: line }));
    if (at < 9) button.append(make("kbd", { textContent: `${REUSE_KEY}+${at + 1}` }));
    return button;
  });
  byId("used").replaceChildren(...buttons);
  byId("reuse").hidden = !buttons.length;
}

// Add a line to the comment, or take it out if it is there. It may complete the line being typed.
function reuse(line, completes) {
  const paper = current();
  const lines = paper.comment.value.split("\n").slice(0, completes ? -1 : undefined);
  const others = lines.filter((other) => other.trim() !== line);
  const isThere = others.length < lines.length && !completes;
  const text = [others.join("\n").trimEnd(), isThere ? "" : line].filter(Boolean).join("\n");
  // Whatever is typed next starts a line of its own.
  paper.comment.value = text && `${text}\n`;
  if (byId("used").contains(document.activeElement) && !isTouched()) enter(paper.comment);
  edited(paper);
  offerComments();
}

// ---- Moving about

// There, a box that took the focus unasked would cover the write-up with a keyboard.
const isTouched = () => matchMedia("(pointer: coarse)").matches;

// Move to a box, so that typing replaces a mark and adds to a comment.
function enter(box, options) {
  box.focus(options);
  if (box.dataset.most) box.select();
  else box.setSelectionRange?.(box.value.length, box.value.length);
}

function turnTo(at, takesFocus = !isTouched()) {
  who.selectedIndex = Math.max(0, Math.min(papers.length - 1, at));
  const paper = current();
  for (const { section } of papers) section.hidden = section !== paper.section;
  const unreadCode = paper.section.querySelector("noscript");
  if (unreadCode) unreadCode.outerHTML = unreadCode.textContent;
  paper.section.querySelector("h1").after(byId("guidance"));
  paper.section.querySelector("form").after(byId("reuse"));
  showPaper(paper);
  gatherComments();
  offerComments();
  scrollTo(0, 0);
  if (takesFocus) enter(paper.boxes[0], { preventScroll: true });
}

const turnBy = (step) => () => turnTo(who.selectedIndex + step);

function turnToUnmarked() {
  const waiting = papers.map((paper, at) => (isDone(paper) ? -1 : at)).filter((at) => at >= 0);
  turnTo(waiting.find((at) => at > who.selectedIndex) ?? waiting[0] ?? who.selectedIndex);
}

function isAccepted(box) {
  if (box.validity.valid) return true;
  enter(box);
  return box.reportValidity();
}

function onEnter(paper, event) {
  const box = event.target;
  const isControl = event.ctrlKey || event.metaKey;
  if (box === paper.comment && !isControl && (box.value || event.shiftKey)) return;
  event.preventDefault();
  // A key that is held down would run through write-ups that nobody has read.
  if (event.repeat || !(isControl ? paper.boxes : [box]).every(isAccepted)) return;
  if (isChanged(paper)) edited(paper);
  if (box !== paper.comment && !isControl) enter(paper.boxes[paper.boxes.indexOf(box) + 1]);
  else if (paper !== papers.at(-1)) turnTo(who.selectedIndex + 1);
  else byId("save").focus();
}

function onKeyInBox(paper, event) {
  if (event.key === "Enter" && !event.isComposing) return onEnter(paper, event);
  const pages = { PageDown: 1, PageUp: -1 }[event.key];
  const writeup = paper.section.querySelector(".writeup");
  if (pages && !event.ctrlKey && writeup.scrollHeight > writeup.clientHeight) {
    event.preventDefault();
    writeup.scrollBy(0, 0.85 * pages * writeup.clientHeight);
  }
}

function shortcut(event) {
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt"].filter(Boolean).join("+");
  const offered = byId("used").children[/^Digit([1-9])$/.exec(event.code)?.[1] - 1];
  if (held === REUSE_KEY && offered && !event.metaKey) return offered.onclick;
  if (held === "Ctrl" && event.key.toLowerCase() === "s") return save;
  if (held === "Alt") return { KeyN: turnBy(1), KeyP: turnBy(-1), KeyU: turnToUnmarked }[event.code];
}

// ---- Saving

function fileName() {
  const safe = marker.replace(/[<>:;"/\\|?*]|^[-=+@.'~]|\.$/g, "_");
  return page.marker ? page.file : `${safe}.csv`;
}

function cellsOf(row) {
  const { student, read, when } = row;
  const values = valuesOf(row);
  const comment = (values.comment ?? "").trimEnd();
  const cells = { ...values, student, marker, comment, version: read && `v${read}`, edited: `t${when}` };
  for (const { name, dataset } of rubric) {
    const mark = numberIn(values[name] ?? "");
    cells[dataset.column] = mark <= outOf[name] ? String(mark) : "";
  }
  return columns.map((column) => cells[column] ?? "");
}

function save() {
  restore();
  const isWrong = (box) => box.validity.customError;
  const at = papers.findIndex(({ marks }) => marks.some(isWrong));
  if (at >= 0) {
    turnTo(at);
    return isAccepted(papers[at].marks.find(isWrong));
  }
  const rows = ownRows();
  // A spreadsheet would run text that begins like a formula.
  const cell = (text) => `"${text.replace(/(^|;)(?=[\s"]*[-=+@－＝＋＠])/g, "$1'").replaceAll('"', '""')}"`;
  const text = [columns, ...rows.map(cellsOf)].map((row) => row.map(cell).join(",") + "\r\n").join("");
  const href = URL.createObjectURL(new Blob(["\ufeff" + text], { type: "text/csv" }));
  make("a", { href, download: fileName() }).click();
  lastSave = { at: Date.now(), rows: Object.fromEntries(rows.map(({ student, when }) => [student, when])) };
  withStorage(() => localStorage.setItem(saveKey(), JSON.stringify(lastSave)));
  isAtRisk = false;
  showHeader();
}

// ---- Who is marking

function markAs(name) {
  marker = name;
  drafts = new Map();
  lastSave = { at: 0, rows: {} };
  byId("sign-in").hidden = Boolean(name);
  byId("marking").hidden = !name;
  if (!name) return askForName();
  say(byId("marker"), name);
  say(byId("file"), fileName());
  restore();
  turnTo(papers.findIndex((paper) => !isDone(paper)));
}

function askForName() {
  const names = new Set(everyonesDrafts().filter((draft) => !isNameless(draft)).map(({ by }) => by));
  byId("names").replaceChildren(...[...names].map((name) => new Option(name)));
  byId("name").value = "";
  byId("name").focus();
}

// The name lasts as long as the tab, so that the next person to open the page is asked for theirs.
function signIn(event) {
  event.preventDefault();
  const box = byId("name");
  const name = box.value.replace(/[\s\p{Cc}\u200b\p{Bidi_Control}]+/gu, " ").trim();
  const letters = folded(name).replace(/[^\p{L}\p{N}]/gu, "");
  box.setCustomValidity(letters && letters !== page.nobody ? "" : "Type your own name.");
  if (!box.reportValidity()) return;
  withStorage(() => sessionStorage.setItem(nameKey, name));
  markAs(name);
}

function signOut() {
  // Marks that the browser could not keep would be gone.
  if (isAtRisk) save();
  if (isAtRisk) return;
  withStorage(() => sessionStorage.removeItem(nameKey));
  markAs("");
}

// A browser may hold drafts from a page of an earlier release, which asked for no name.
function claimNamelessDrafts() {
  for (const draft of everyonesDrafts().filter(isNameless)) {
    if (keep(latest([drafts.get(draft.student), { ...draft, by: marker }]))) localStorage.removeItem(draftKey(draft));
  }
  restore();
}

for (const paper of papers) {
  const form = paper.section.querySelector("form");
  form.addEventListener("input", ({ target }) => {
    edited(paper);
    if (target === paper.comment) offerComments(target.value.split("\n").at(-1).trim());
  });
  form.addEventListener("keydown", (event) => onKeyInBox(paper, event));
  form.addEventListener("submit", (event) => event.preventDefault());
  // However a marker reaches a mark, what they type replaces it.
  for (const box of paper.marks) {
    box.addEventListener("focus", () => box.select());
    box.addEventListener("mousedown", (event) => {
      event.preventDefault();
      enter(box);
    });
  }
  paper.section.querySelector(".changed button").addEventListener("click", () => edited(paper));
}
const clicks = { back: turnBy(-1), next: turnBy(1), unmarked: turnToUnmarked, save, "sign-out": signOut };
for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
byId("nameless").querySelector("button").addEventListener("click", claimNamelessDrafts);
byId("sign-in").addEventListener("submit", signIn);
byId("name").addEventListener("input", ({ target }) => target.setCustomValidity(""));
who.addEventListener("change", () => turnTo(who.selectedIndex, false));
addEventListener("storage", restore);
addEventListener("focus", restore);
addEventListener("beforeunload", (event) => isAtRisk && event.preventDefault());
addEventListener("keydown", (event) => {
  const action = marker && shortcut(event);
  if (action) {
    event.preventDefault();
    action();
  }
});
markAs(page.marker || (withStorage(() => sessionStorage.getItem(nameKey)) ?? ""));
