for (const player of document.querySelectorAll(".ladderkit-player:not([data-ready])")) {
  const frames = [...player.querySelectorAll(".ladderkit-frame")];
  if (frames.length < 2) continue;
  const make = (tag, fields) => Object.assign(document.createElement(tag), fields);
  const slider = make("input", { type: "range", min: 1, max: frames.length, value: player.dataset.opening ?? 1, ariaLabel: "Step" });
  const counter = make("output");
  const show = () => {
    frames.forEach((frame, at) => {
      frame.style.visibility = at + 1 === slider.valueAsNumber ? "visible" : "hidden";
    });
    counter.value = `${slider.value} of ${frames.length}`;
  };
  const focus = () => slider.focus({ preventScroll: true });
  const button = (textContent, by) =>
    make("button", { textContent, onclick: () => { slider.stepUp(by); show(); focus(); } });
  // Without this, JupyterLab takes the arrow keys for moving between cells.
  slider.setAttribute("data-lm-suppress-shortcuts", "true");
  slider.oninput = show;
  for (const picture of player.querySelectorAll("img")) picture.onclick = focus;
  const controls = make("div", { className: "ladderkit-controls" });
  controls.append(button("Back", -1), button("Next", 1), slider, counter);
  player.prepend(controls);
  player.dataset.ready = "";
  show();
}
