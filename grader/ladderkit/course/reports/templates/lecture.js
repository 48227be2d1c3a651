// One frame shows at a time. The keys that clickers send go through them all, in order.
const frames = [...document.querySelectorAll("section")];
const KEYS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1, End: Infinity, Home: -Infinity };
let shown = 0;

function show(number) {
  shown = Math.max(0, Math.min(number, frames.length - 1));
  frames.forEach((frame, at) => { frame.hidden = at !== shown; });
  history.replaceState(null, "", `#${frames[shown].id}`);
}

function showLinked() {
  show(frames.findIndex((frame) => `#${frame.id}` === location.hash));
}

addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  show(shown + KEYS[event.key]);
});
// A click or a tap goes on, or goes back if it is in the left quarter of the screen.
addEventListener("click", (event) => {
  if (!event.target.closest("a")) show(shown + (event.clientX < innerWidth / 4 ? -1 : 1));
});
addEventListener("hashchange", showLinked);
showLinked();
