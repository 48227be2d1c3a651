for (const button of document.querySelectorAll(".sortable th button")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement;
    const body = heading.closest("table").tBodies[0];
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const words = new Intl.Collator(undefined, { numeric: true }).compare;
    const compare = heading.classList.contains("n") ? (a, b) => a - b : words;
    const rows = [...body.rows].map((row) => [row.cells[heading.cellIndex].textContent, row]);
    // A blank is not a zero, so it goes last in either direction.
    rows.sort(([a], [b]) => (a === "") - (b === "") || sign * compare(a, b));
    body.append(...rows.map(([, row]) => row));
  });
}
