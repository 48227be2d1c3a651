const page = document.querySelector("main").dataset;
const sections = [...document.querySelectorAll("section")];
const [who, bar, progress, kept] = ["who", "bar", "progress", "kept"].map((id) => document.getElementById(id));
const columns = JSON.parse(page.columns);
// The browser keeps a draft for each student of this class and marker, and for no other.
const prefix = `${JSON.stringify([page.className, page.marker])} `;
const boxes = (section) => [...section.querySelector("form").elements];
const rubric = boxes(sections[0]).filter((box) => box.dataset.most);
const numberIn = (text) => (/^(\d+([.,]\d{0,2})?|[.,]\d\d?)$/.test(text.trim()) ? Number(text.replace(",", ".")) : NaN);
const isChanged = ({ dataset }) => Boolean(dataset.read) && dataset.read !== dataset.version;
const isDone = (section) => !isChanged(section) && boxes(section).every((box) => box.validity.valid);
let isAtRisk = false;

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    kept.className = "notice";
    kept.textContent = "This browser cannot keep marks, so save the sheet before you close it.";
  }
}

function drafts() {
  const own = (storage) => Object.keys(storage).filter((key) => key.startsWith(prefix));
  const all = withStorage((storage) => own(storage).map((key) => JSON.parse(storage.getItem(key)))) ?? [];
  return new Map(all.map((draft) => [draft.student, draft]));
}

function draftOf(section) {
  const { student, by, read, edited } = section.dataset;
  const values = Object.fromEntries(boxes(section).map((box) => [box.name, box.value]));
  const outOf = Object.fromEntries(rubric.map((box) => [box.name, Number(box.dataset.most)]));
  return { student, by, read, when: Number(edited), values, outOf };
}

// A draft's values for today's boxes. If a row's points have changed, its mark keeps its share.
function valuesOf({ values, outOf }) {
  const scaled = { ...values };
  for (const { name, dataset } of rubric) {
    const mark = numberIn(values[name] ?? "");
    if (outOf[name] && outOf[name] !== Number(dataset.most) && !Number.isNaN(mark)) {
      scaled[name] = String(Math.round((100 * mark * dataset.most) / outOf[name]) / 100);
    }
  }
  return scaled;
}

// Take up each draft that is later than what the page shows: from before a reload, or from another tab.
function restore() {
  const all = drafts();
  for (const section of sections) {
    const { student, members, version, edited } = section.dataset;
    const teammates = JSON.parse(members).map((name) => all.get(name)).filter((draft) => draft?.read === version);
    const draft = [all.get(student), ...teammates].filter(Boolean).sort((a, b) => b.when - a.when)[0];
    if (draft && draft.when > Number(edited)) {
      const values = valuesOf(draft);
      for (const box of boxes(section)) box.value = values[box.name] ?? "";
      Object.assign(section.dataset, { edited: draft.when, by: draft.by, read: draft.read });
    }
  }
  refresh();
}

function edited(section) {
  // Later than the sheet's, even if another computer's clock made that.
  const when = Math.max(Date.now(), Number(section.dataset.edited) + 1);
  Object.assign(section.dataset, { edited: when, by: page.marker, read: section.dataset.version });
  const draft = JSON.stringify(draftOf(section));
  isAtRisk ||= !withStorage((storage) => (storage.setItem(prefix + section.dataset.student, draft), true));
  refresh();
}

function refresh() {
  sections.forEach((section, at) => {
    for (const box of boxes(section).filter((box) => box.dataset.most)) {
      const isWrong = box.value !== "" && !(numberIn(box.value) <= Number(box.dataset.most));
      box.setCustomValidity(isWrong ? `Type a number from 0 to ${box.dataset.most}.` : "");
      box.classList.toggle("wrong", isWrong);
    }
    section.querySelector(".changed").hidden = !isChanged(section);
    who.options[at].text = `${isDone(section) ? "✓" : "○"} ${section.querySelector("h1").textContent}`;
  });
  Object.assign(bar, { max: sections.length, value: sections.filter(isDone).length });
  progress.textContent = `${bar.value} of ${sections.length} marked`;
}

function turnTo(at, takesFocus = true) {
  who.selectedIndex = Math.max(0, Math.min(sections.length - 1, at));
  sections.forEach((section, other) => (section.hidden = other !== who.selectedIndex));
  if (takesFocus) boxes(sections[who.selectedIndex])[0].focus();
}

function rowOf(draft) {
  const { student, by, read, when } = draft;
  const values = valuesOf(draft);
  const cells = { ...values, student, marker: by, version: read && `v${read}`, edited: `t${when}` };
  for (const { name, dataset } of rubric) {
    const mark = numberIn(values[name] ?? "");
    cells[dataset.column] = mark <= Number(dataset.most) ? String(mark) : "";
  }
  return columns.map((column) => cells[column] ?? "");
}

function save() {
  restore();
  const wrong = sections.flatMap(boxes).find((box) => box.validity.customError);
  if (wrong) {
    turnTo(sections.indexOf(wrong.closest("section")));
    return wrong.reportValidity();
  }
  // Marks for a student who has since moved to another marker's page are saved too.
  const shown = new Set(sections.map(({ dataset }) => dataset.student));
  const moved = [...drafts().values()].filter(({ student }) => !shown.has(student));
  const rows = [...sections.map(draftOf).filter(({ when }) => when), ...moved].map(rowOf);
  // A spreadsheet would run text that begins like a formula.
  const cell = (text) => `"${text.replace(/(^|;)(?=[\s"]*[-=+@－＝＋＠])/g, "$1'").replaceAll('"', '""')}"`;
  const text = [columns, ...rows].map((row) => row.map(cell).join(",") + "\r\n").join("");
  const href = URL.createObjectURL(new Blob(["\ufeff" + text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: page.file }).click();
  isAtRisk = false;
}

for (const section of sections) {
  who.add(new Option());
  section.addEventListener("input", () => edited(section));
  section.querySelector("form").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (!event.target.reportValidity()) return;
    if (section.dataset.read !== section.dataset.version) edited(section);
    const next = boxes(section)[boxes(section).indexOf(event.target) + 1];
    if (next) next.focus();
    else if (who.selectedIndex + 1 < sections.length) turnTo(who.selectedIndex + 1);
    else document.getElementById("save").focus();
  });
}
const turnBy = (step) => () => turnTo(who.selectedIndex + step);
document.getElementById("back").addEventListener("click", turnBy(-1));
document.getElementById("next").addEventListener("click", turnBy(1));
document.getElementById("save").addEventListener("click", save);
who.addEventListener("change", () => turnTo(who.selectedIndex, false));
addEventListener("storage", restore);
addEventListener("focus", restore);
addEventListener("beforeunload", (event) => isAtRisk && event.preventDefault());
addEventListener("keydown", (event) => {
  const isControl = event.ctrlKey || event.metaKey;
  const keys = event.altKey && !isControl ? { KeyN: turnBy(1), KeyP: turnBy(-1) } : {};
  const action = isControl && !event.altKey && event.key === "s" ? save : keys[event.code];
  if (action) {
    event.preventDefault();
    action();
  }
});
restore();
turnTo(sections.findIndex((section) => !isDone(section)));
