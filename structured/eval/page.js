"use strict";
const [filters, search, show, count] = ["filters", "search", "show", "count"].map(id => document.getElementById(id));
const cases = Array.from(document.querySelectorAll(".case"), element => ({
  element,
  text: element.querySelector(".name").textContent.toLowerCase(),
  statuses: new Set(Array.from(element.querySelectorAll("[data-status]"), cell => cell.dataset.status)),
}));

function applyFilters() {
  const words = search.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const c of cases) {
    const wanted = show.value === "" || (show.value === "differ" ? c.statuses.size > 1 : c.statuses.has(show.value));
    c.element.hidden = !(wanted && words.every(word => c.text.includes(word)));
    shown += c.element.hidden ? 0 : 1;
  }
  count.textContent = `${shown} of ${cases.length}`;
}

filters.hidden = false;
filters.addEventListener("input", applyFilters);
applyFilters();
