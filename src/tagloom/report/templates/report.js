"use strict";
// Filters the error examples. Without scripts, the page simply shows them all.
const filters = document.getElementById("filters");
if (filters) {
  const PAGE = 10;
  const [kind, label, search, shown, more] = ["kind", "label", "search", "shown", "more"].map(
    (id) => document.getElementById(id),
  );
  const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  const examples = [...document.getElementById("examples").children].map((item) => {
    // A label's name stands inside the passage, and must not break a phrase in two.
    const passage = item.querySelector("dd").cloneNode(true);
    passage.querySelector("b").remove();
    const text = plain(`${item.querySelector("bdi").textContent} ${passage.textContent}`);
    return { item, text, labels: item.dataset.labels.split(" ") };
  });
  let limit = PAGE;

  const update = () => {
    const query = plain(search.value);
    let matches = 0;
    for (const { item, text, labels } of examples) {
      const wanted =
        (!kind.value || item.dataset.kind === kind.value) &&
        (!label.value || labels.includes(label.value)) &&
        text.includes(query);
      if (wanted) matches += 1;
      item.hidden = !wanted || matches > limit;
    }
    shown.value = matches ? `Showing ${Math.min(limit, matches)} of ${matches}` : "None match";
    more.hidden = matches <= limit;
  };

  filters.addEventListener("input", () => {
    limit = PAGE;
    update();
  });
  more.addEventListener("click", () => {
    limit += 5 * PAGE;
    update();
  });
  filters.hidden = false;
  update();
}
