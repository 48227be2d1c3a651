// Lays out each SVG, and lists the labels that overlap another or leave the picture.
(pictures) => pictures.flatMap((source) => {
  document.body.innerHTML = source;
  const edge = document.querySelector("svg").getBoundingClientRect();
  const labels = [...document.querySelectorAll("text")].map((text) => ({
    text: text.textContent,
    ...text.getBoundingClientRect().toJSON(),
  }));
  const outside = (a) =>
    a.left < edge.left || a.right > edge.right || a.top < edge.top || a.bottom > edge.bottom;
  const touch = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return labels.flatMap((a, at) => [
    ...(outside(a) ? [`${a.text} is cut off`] : []),
    ...labels.slice(0, at).filter((b) => touch(a, b)).map((b) => `${a.text} overlaps ${b.text}`),
  ]);
})
