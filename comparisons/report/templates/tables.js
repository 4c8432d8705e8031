"use strict";
const collator = new Intl.Collator("en", { numeric: true });

function sortBy(table, header) {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const numeric = header.classList.contains("n");
  const body = table.tBodies[0];
  const keyed = Array.from(body.rows, (row) => {
    const cell = row.cells[header.cellIndex];
    return { row, key: numeric ? cell.dataset.key : cell.textContent };
  });
  // Rows with nothing in this column go last, whichever way it is sorted.
  keyed.sort((a, b) => {
    if (!a.key || !b.key) return !a.key - !b.key;
    return sign * (numeric ? a.key - b.key : collator.compare(a.key, b.key));
  });
  body.replaceChildren(...keyed.map((item) => item.row));
}

function addFilter(box, table) {
  const input = Object.assign(document.createElement("input"), {
    type: "search",
    placeholder: "Filter rows",
    ariaLabel: "Filter rows",
  });
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const row of table.tBodies[0].rows) {
      const text = Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
  box.querySelector(".scroll").before(input);
}

for (const box of document.querySelectorAll(".sortable")) {
  const table = box.querySelector("table");
  for (const header of table.tHead.rows[0].cells) {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    header.addEventListener("click", () => sortBy(table, header));
  }
  if (box.classList.contains("long")) addFilter(box, table);
}
