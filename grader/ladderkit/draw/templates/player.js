for (const player of document.querySelectorAll(".ladderkit-player:not([data-ready])")) {
  const frames = [...player.querySelectorAll(".ladderkit-frame")];
  if (frames.length < 2) continue;
  const make = (tag, fields) => Object.assign(document.createElement(tag), fields);
  const slider = make("input", { type: "range", min: 1, max: frames.length, value: player.dataset.opening ?? 1, ariaLabel: "Step" });
  const counter = make("output");
  player.step = (by) => {
    slider.value = slider.valueAsNumber + by;
    frames.forEach((frame, at) => {
      frame.style.visibility = at + 1 === slider.valueAsNumber ? "visible" : "hidden";
    });
    counter.value = `${slider.value} of ${frames.length}`;
  };
  // Safari does not focus a button that is clicked.
  const focus = (target) => target.focus({ preventScroll: true });
  const button = (textContent, by) =>
    make("button", { textContent, onclick: (event) => { player.step(by); focus(event.target); } });
  const next = button("Next", 1);
  slider.oninput = () => player.step(0);
  for (const picture of player.querySelectorAll("img")) picture.onclick = () => focus(next);
  const controls = make("div", { className: "ladderkit-controls" });
  controls.append(button("Back", -1), next, slider, counter);
  player.prepend(controls);
  player.dataset.ready = "";
  player.step(0);
}
// The window hears a key before JupyterLab does. Only these are taken, so the rest stay its own.
window.ladderkitKeys ??= (event) => {
  const player = event.target.closest?.(".ladderkit-player[data-ready]");
  if (!player || event.shiftKey || event.ctrlKey || event.altKey || event.metaKey) return;
  const by = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, End: 1e6, Home: -1e6 }[event.key];
  if (by) player.step(by);
  else if (event.target.matches("button") && ["Enter", " "].includes(event.key)) event.target.click();
  else return;
  event.preventDefault();
  event.stopPropagation();
};
window.addEventListener("keydown", window.ladderkitKeys, true);
