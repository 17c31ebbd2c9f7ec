// Filters the error examples. Without scripts, the page simply shows them all.
const filters = document.getElementById("filters");
if (filters) {
  const PAGE = 10;
  const [kind, label, search, clear, shown, more] = ["kind", "label", "search", "clear", "shown", "more"].map(
    (id) => document.getElementById(id),
  );
  const plain = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  const list = document.getElementById("examples");
  const examples = [...list.children].map((item) => {
    // A label's name stands inside the passage, and must not break a phrase in two.
    const passage = item.querySelector("dd").cloneNode(true);
    passage.querySelector("b").remove();
    return { item, text: plain(passage.textContent), labels: item.dataset.labels.split(" ") };
  });

  let limit = PAGE;
  const show = (most) => {
    const query = plain(search.value);
    const matches = examples.filter(
      ({ item, text, labels }) =>
        (!kind.value || item.dataset.kind === kind.value) &&
        (!label.value || labels.includes(label.value)) &&
        text.includes(query),
    );
    const visible = new Set(matches.slice(0, (limit = most)));
    const printed = new Set(matches.slice(0, Number(list.dataset.printed)));
    for (const each of examples) {
      each.item.classList.toggle("filtered", !visible.has(each));
      each.item.classList.toggle("off-paper", !printed.has(each));
    }
    // Paper has no form, so it says in words which examples these are.
    const menus = [kind, label].filter((menu) => menu.value).map((menu) => menu.selectedOptions[0].text);
    document.getElementById("chosen").textContent = [...menus, search.value].filter(Boolean).join(" · ");
    document.getElementById("cut")?.toggleAttribute("hidden", printed.size === matches.length);
    shown.value = matches.length
      ? shown.dataset.some.replace("{shown}", visible.size).replace("{matches}", matches.length)
      : shown.dataset.none;
    more.hidden = matches.length <= limit;
    return matches;
  };

  filters.addEventListener("input", () => show(PAGE));
  filters.addEventListener("submit", (event) => event.preventDefault());
  clear.addEventListener("click", () => {
    filters.reset();
    show(PAGE);
  });
  more.addEventListener("click", () => {
    const seen = limit;
    const first = show(limit + 5 * PAGE)[seen].item;
    first.tabIndex = -1;
    first.focus();
  });
  // After Back, a browser may put the old choices in the form once this script has run.
  addEventListener("pageshow", () => setTimeout(() => show(limit)));
  filters.hidden = false;
  show(PAGE);
}
