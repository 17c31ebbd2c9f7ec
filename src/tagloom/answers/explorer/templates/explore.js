const color = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
// Plotly reads a few HTML tags in its labels, and users' text must stay text.
const asText = (text) => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function drawChart(place) {
  const { across, names, shares, most, notes, kinds, links } = JSON.parse(place.dataset.chart);
  const places = names.map((_, at) => at);
  const every = across ? 1 : Math.ceil(names.length / (names[0].length > 4 ? 3 : 6));
  const ticks = places.filter((at) => (names.length - 1 - at) % every === 0);
  const common = { fixedrange: true, automargin: true, zeroline: false };
  const nameAxis = { ...common, tickvals: ticks, ticktext: ticks.map((at) => `${asText(names[at])} `), showgrid: false, tickangle: 0 };
  const shareAxis = { ...common, tickformat: ".2~%", nticks: 5, gridcolor: color("line"), ...(most && { range: [0, most * 1.02] }) };
  const fills = { here: color("fill"), rest: color("edge"), thin: "rgba(0,0,0,0)" };
  const bars = {
    type: "bar",
    orientation: across ? "h" : "v",
    [across ? "y" : "x"]: places,
    [across ? "x" : "y"]: shares,
    hovertext: places.map((at) => `${asText(names[at])}: ${(100 * shares[at]).toFixed(1)}% (${notes[at]})`),
    hoverinfo: "text",
    marker: { color: kinds.map((kind) => fills[kind]), line: { color: color("edge"), width: kinds.map((kind) => +(kind === "thin")) } },
  };
  const layout = {
    height: across ? 40 + 22 * names.length : 130,
    margin: { t: 8, r: 16, b: 22, l: across ? 90 : 44 },
    xaxis: across ? shareAxis : nameAxis,
    yaxis: across ? { ...nameAxis, autorange: "reversed" } : shareAxis,
    font: { color: color("soft"), size: 12, family: getComputedStyle(place).fontFamily },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
  };
  place.style.height = `${layout.height}px`;
  Plotly.newPlot(place, [bars], layout, { displayModeBar: false, responsive: true });
  place.on("plotly_click", ({ points }) => {
    if (links[points[0].pointIndex]) location.assign(`/${links[points[0].pointIndex]}`);
  });
}

function drawLinks(article) {
  const text = article.querySelector(".text");
  const made = (name) => document.createElementNS("http://www.w3.org/2000/svg", name);
  const arcs = made("svg");
  arcs.setAttribute("class", "arcs");
  arcs.setAttribute("aria-hidden", "true");
  const frame = text.getBoundingClientRect();
  for (const link of article.querySelectorAll("[data-head]")) {
    const ends = [link.dataset.head, link.dataset.tail].map((id) => document.getElementById(id)?.getBoundingClientRect());
    if (!ends.every(Boolean)) continue;
    const [[x1, y1], [x2, y2]] = ends.map((end) => [end.x + end.width / 2 - frame.x, end.y - frame.y]);
    // A link runs in the gap above its tail's line, so that it crosses few words.
    const gap = y2 - 12;
    const path = arcs.appendChild(made("path"));
    path.setAttribute("d", `M${x1} ${y1 + (y1 < y2 - 9 ? ends[0].height : 0)}V${gap}H${x2}V${y2}m-4 -5l4 5l4 -5`);
  }
  text.querySelector(".arcs")?.remove();
  text.append(arcs);
}

for (const text of document.querySelectorAll(".text.linked")) {
  new ResizeObserver(() => drawLinks(text.closest("article"))).observe(text);
}
// Saving loads the page again, which would lose a second change. So one name is changed at a time.
const groupNames = document.querySelectorAll(".group [list]");
for (const name of groupNames) {
  name.addEventListener("input", () => {
    for (const other of groupNames) other.disabled = other !== name && name.value !== name.defaultValue;
  });
}
const charts = document.querySelectorAll(".chart");
if (charts.length) {
  const drawAll = () => charts.forEach(drawChart);
  document.head.append(Object.assign(document.createElement("script"), { src: "/plotly.js", onload: drawAll }));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
}
