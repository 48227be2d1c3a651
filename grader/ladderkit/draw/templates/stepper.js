const part = (id) => document.getElementById(id);
const slider = part("slider");
const fill = (list, lines) =>
  list.replaceChildren(...lines.map((text) => Object.assign(document.createElement("li"), { textContent: text || " " })));

function mark(list, line) {
  list.querySelector(".current")?.classList.remove("current");
  const item = list.children[line - 1];
  if (!item) return;
  item.classList.add("current");
  const top = item.offsetTop - list.scrollTop;
  if (top < 0 || top > list.clientHeight - 2 * item.offsetHeight) list.scrollTop = item.offsetTop - list.clientHeight / 2;
}

function caption(at) {
  const step = run.steps[at];
  const isLast = at === run.steps.length - 1;
  return [
    step.gap ? "(Lines that had already run many times are left out here.)" : "",
    at === run.wrong ? "It goes wrong here." : "",
    run.texts[step.said],
    isLast ? `The recording ends here${run.ending ? `: ${run.ending}` : "."}` : "",
  ].join(" ");
}

function go(to) {
  slider.value = to;
  const at = slider.valueAsNumber;
  const step = run.steps[at];
  const file = run.texts[step.file];
  if (part("file").textContent !== file) fill(part("source"), run.sources[file]);
  part("file").textContent = file;
  mark(part("source"), step.line);
  mark(part("calls").lastElementChild, step.outer);
  part("said").textContent = caption(at);
  part("said").className = at === run.wrong ? "wrong" : "";
  // These texts are HTML in which every value has been escaped.
  const before = run.steps.slice(0, at).findLast((earlier) => step.call && earlier.call === step.call);
  const isNew = (row) => before && !before.variables.includes(row);
  part("variables").innerHTML = step.variables.map((row) => `<tr class="${isNew(row) ? "changed" : ""}">${run.texts[row]}</tr>`).join("");
  part("picture").innerHTML = run.texts[step.picture];
  const printed = at === run.steps.length - 1 ? run.output : run.output.slice(0, step.printed);
  part("output").textContent = printed || "(nothing)";
  part("counter").value = `${at + 1} of ${run.steps.length}`;
}

slider.max = run.steps.length - 1;
slider.oninput = () => go(slider.value);
part("back").onclick = () => go(slider.valueAsNumber - 1);
part("next").onclick = () => go(slider.valueAsNumber + 1);
part("wrong").onclick = () => go(run.wrong);
part("wrong").hidden = run.wrong === null;
part("calls").hidden = !run.calls.length;
fill(part("calls").lastElementChild, run.calls);
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || event.target === slider || event.altKey || event.metaKey) return;
  event.preventDefault();
  go(slider.valueAsNumber + by);
});
go(run.opening);
