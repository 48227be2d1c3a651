const page = document.querySelector("main").dataset;
const sections = [...document.querySelectorAll("section")];
const [who, bar, progress, kept] = ["who", "bar", "progress", "kept"].map((id) => document.getElementById(id));
const boxes = (section) => [...section.querySelector("form").elements];
const isDone = (section) => boxes(section).every((box) => box.validity.valid);
const keyOf = ({ dataset }) => JSON.stringify([page.rubric, page.marker, dataset.student, dataset.version]);
let isAtRisk = false;

function stored(key, value) {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    return JSON.parse(localStorage.getItem(key));
  } catch {
    isAtRisk ||= Boolean(value);
    kept.className = "notice";
    kept.textContent = "This browser cannot keep marks, so save the sheet before you close it.";
  }
}

function edited(section) {
  // Later than the sheet's, even if another computer's clock made that.
  const when = Math.max(Date.now(), Number(section.dataset.edited) + 1);
  Object.assign(section.dataset, { edited: when, by: page.marker, read: section.dataset.version });
  stored(keyOf(section), { when, values: Object.fromEntries(boxes(section).map((b) => [b.name, b.value])) });
  count();
}

function count() {
  sections.forEach((section, at) => {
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

function save() {
  const wrong = sections.flatMap(boxes).find((box) => !box.validity.valid && !box.validity.valueMissing);
  if (wrong) {
    turnTo(sections.indexOf(wrong.closest("section")));
    return wrong.reportValidity();
  }
  const columns = JSON.parse(page.columns);
  const rows = sections.filter(({ dataset }) => Number(dataset.edited)).map((section) => {
    const { student, by, read, edited } = section.dataset;
    const cells = Object.fromEntries(boxes(section).map((box) => [box.name, box.value]));
    Object.assign(cells, { student, marker: by, version: read && `v${read}`, edited: `t${edited}` });
    return columns.map((column) => cells[column] ?? "");
  });
  // A spreadsheet would run text that begins like a formula.
  const cell = (text) => `"${text.replace(/(^|;)(?=[\s"]*[-=+@－＝＋＠])/g, "$1'").replaceAll('"', '""')}"`;
  const text = [columns, ...rows].map((row) => row.map(cell).join(",") + "\r\n").join("");
  const href = URL.createObjectURL(new Blob(["\ufeff" + text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: page.file }).click();
  isAtRisk = false;
}

for (const section of sections) {
  who.add(new Option());
  const draft = stored(keyOf(section));
  if (draft && draft.when > Number(section.dataset.edited)) {
    for (const box of boxes(section)) box.value = draft.values[box.name] ?? "";
    Object.assign(section.dataset, { edited: draft.when, by: page.marker, read: section.dataset.version });
  }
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
count();
turnTo(sections.findIndex((section) => !isDone(section)));
