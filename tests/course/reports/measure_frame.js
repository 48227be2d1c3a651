// What the lecture page shows now: its frames, their least text in pixels, and whatever is cut off.
() => {
  const frames = [...document.querySelectorAll("section")].filter((frame) => frame.offsetHeight);
  const parts = [...frames[0].querySelectorAll("h1, h2, h3, p, td, .cause, figcaption, footer, table")];
  const sizes = parts.map((part) => parseFloat(getComputedStyle(part).fontSize));
  const pictures = [...frames[0].querySelectorAll("figure img")];
  for (const picture of pictures) {
    const [, width, height] = atob(picture.src.split(",")[1]).match(/width="(\d+)" height="(\d+)"/);
    sizes.push(20 * Math.min(picture.width / width, picture.height / height));
  }
  const isCut = (part) => {
    const { right, bottom } = part.getBoundingClientRect();
    return right > innerWidth || bottom > innerHeight || part.scrollHeight > part.clientHeight + 2;
  };
  const { scrollWidth, scrollHeight } = document.documentElement;
  return {
    shown: frames.map((frame) => frame.id),
    size: [Math.max(scrollWidth, frames[0].offsetWidth), Math.max(scrollHeight, frames[0].offsetHeight)],
    smallest: Math.min(...sizes),
    pictures: pictures.length,
    cut: parts.filter(isCut).map((part) => part.outerHTML.slice(0, 80)),
  };
}
