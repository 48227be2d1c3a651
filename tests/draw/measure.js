// The least size of any text as it is shown, in pictures too, and whatever is wider than its place.
() => {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  const shown = [...document.querySelectorAll("main, main :not(style, script)")];
  const hasText = (node) => [...node.childNodes].some((n) => n.nodeType === Node.TEXT_NODE && n.data.trim());
  const sizes = shown.filter(hasText).map((node) => parseFloat(getComputedStyle(node).fontSize));
  const pictures = [...document.querySelectorAll(".ladderkit-panels img")];
  const widths = pictures.map((picture) => picture.getBoundingClientRect().width);
  const desk = document.body.appendChild(document.createElement("div"));
  const apart = desk.attachShadow({ mode: "open" });
  pictures.forEach((picture, at) => {
    apart.innerHTML = atob(picture.src.split(",")[1]);
    const scale = widths[at] / apart.querySelector("svg").viewBox.baseVal.width;
    for (const text of apart.querySelectorAll("text")) sizes.push(scale * parseFloat(getComputedStyle(text).fontSize));
  });
  desk.remove();
  const sticksOut = (node) =>
    node.getBoundingClientRect().right > innerWidth || (node.clientWidth && node.scrollWidth > node.clientWidth + 1);
  const players = [...document.querySelectorAll(".ladderkit-player")];
  return {
    smallest: Math.min(...sizes),
    pictures: pictures.length,
    tallest: Math.max(0, ...players.map((player) => player.offsetHeight)),
    overflowing: shown.filter(sticksOut).map((node) => node.outerHTML.slice(0, 80)).slice(0, 5),
  };
}
