"use strict";
// Sorts and searches the students, and steps through their pages.
// Without it, the overview still shows everything, and its links work.

const collator = new Intl.Collator(undefined, { numeric: true });
const table = document.querySelector("#students");
const rows = [...table.tBodies[0].rows];

// Sorting

function compareCells(a, b) {
  if ("value" in a.dataset) return a.dataset.value - b.dataset.value;
  return collator.compare(a.firstChild?.textContent ?? "", b.firstChild?.textContent ?? "");
}

function sortBy(heading, direction) {
  const column = heading.cellIndex;
  const sign = direction === "ascending" ? 1 : -1;
  const byName = (a, b) => compareCells(a.cells[0], b.cells[0]);
  rows.sort((a, b) => sign * compareCells(a.cells[column], b.cells[column]) || byName(a, b));
  table.tBodies[0].replaceChildren(...rows);
  table.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction);
}

for (const button of table.querySelectorAll("th button")) {
  const heading = button.parentElement;
  button.addEventListener("click", () => {
    const wasAscending = heading.getAttribute("aria-sort") === "ascending";
    sortBy(heading, wasAscending ? "descending" : "ascending");
  });
}

// Only the browser knows the order of letters in the reader's language.
sortBy(table.querySelector("th"), "ascending");
for (const list of document.querySelectorAll(".names")) {
  const items = [...list.children];
  list.replaceChildren(...items.sort((a, b) => collator.compare(a.textContent, b.textContent)));
}

// Searching

function withoutAccents(text) {
  return text.normalize("NFKD").replace(/\p{Mark}/gu, "").toLowerCase();
}

const searchable = new Map();
for (const row of rows) {
  const cells = row.querySelectorAll("td:not(.part, .files)");
  searchable.set(row, withoutAccents([...cells].map((cell) => cell.textContent).join(" ")));
}

document.querySelector("input[type=search]").addEventListener("input", (event) => {
  const words = withoutAccents(event.target.value).split(/\s+/);
  for (const row of rows) {
    row.hidden = !words.every((word) => searchable.get(row).includes(word));
  }
  document.querySelector("#shown").textContent = rows.filter((row) => !row.hidden).length;
});

// Stepping through a group. The pages show in a frame, so that none of them has to name another student.

const viewer = document.querySelector("dialog");
let links = [];
let position = 0;

function show(wanted) {
  position = Math.max(0, Math.min(wanted, links.length - 1));
  const link = links[position];
  const name = document.querySelector("#viewer-name");
  name.textContent = link.textContent;
  name.href = link.href;
  document.querySelector("#viewer-position").textContent = `${position + 1} / ${links.length}`;
  // A new frame each time keeps these pages out of the browser's history.
  const frame = viewer.querySelector("iframe").cloneNode();
  frame.src = link.href;
  viewer.querySelector("iframe").replaceWith(frame);
}

for (const button of document.querySelectorAll(".step")) {
  button.addEventListener("click", () => {
    const all = button.closest(".group").querySelectorAll("a[href^='feedback/']");
    links = [...all].filter((link) => !link.closest("[hidden]"));
    if (links.length === 0) return;
    viewer.showModal();
    show(0);
  });
}

document.querySelector("#viewer-previous").addEventListener("click", () => show(position - 1));
document.querySelector("#viewer-next").addEventListener("click", () => show(position + 1));
document.querySelector("#viewer-close").addEventListener("click", () => viewer.close());
viewer.addEventListener("keydown", (event) => {
  if (event.key === "ArrowLeft") show(position - 1);
  if (event.key === "ArrowRight") show(position + 1);
});

// The controls that need this script are hidden until it has run.
for (const control of document.querySelectorAll(".step, .tools")) control.hidden = false;
