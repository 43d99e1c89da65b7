// A click on a heading sorts its table, and a second click reverses the order.
// In a column of numbers, cells without a number stay last.
const collator = new Intl.Collator("en", { numeric: true });

function compareCells(left, right, direction) {
  const first = left.dataset.order, second = right.dataset.order;
  if (first && second) return direction * (first - second);
  if (first || second) return first ? -1 : 1;
  return direction * collator.compare(left.textContent, right.textContent);
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const body = heading.closest("table").tBodies[0], column = heading.cellIndex;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    body.append(...[...body.rows].sort((a, b) => compareCells(a.cells[column], b.cells[column], direction)));
  });
}
