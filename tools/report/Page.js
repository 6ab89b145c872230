// The query explorer. All text goes into the page as text nodes, never as markup.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const queryOfBox = new Map(data.queries.map((query, index) => [query.drawing?.boxes.at(-1), index]));

function drawBox(id, [x, y, width, height]) {
  const [kind, isStored, text, lines] = data.boxes[id];
  const box = svg("g", {class: isStored ? `${kind} stored` : kind},
    svg("title", {}, text),
    svg("rect", {x: x - width / 2, y: y - height / 2, width, height, rx: 5}),
    ...lines.map((line, i) => svg("text", {x, y: y + 14 * (i - (lines.length - 1) / 2)}, line)));
  return queryOfBox.has(id) ? svg("a", {href: `#q${queryOfBox.get(id)}`}, box) : box;
}

function draw(drawing) {
  if (!drawing) return html("p", {}, "Its graph is too large to draw here. --format dot has it.");
  const {width, height, boxes, arrows} = data.layouts[drawing.layout];
  const picture = svg("svg", {viewBox: `-2 -2 ${width + 4} ${height + 4}`, "aria-label": "The plan's graph"},
    svg("marker", {id: "head", markerWidth: 7, markerHeight: 6, refX: 7, refY: 3, orient: "auto"},
      svg("path", {d: "M0 0L7 3L0 6z"})),
    ...arrows.map(d => svg("path", {d})),
    ...drawing.boxes.map((id, i) => drawBox(id, boxes[i])));
  // It shrinks to fit while it can still be read, and then scrolls.
  picture.style.maxWidth = `${width + 4}px`;
  picture.style.minWidth = `${0.55 * width}px`;
  return html("div", {class: "drawing"}, picture);
}

function showChoice({computation, candidates}) {
  const row = ([outcome, latency, what, ...details]) =>
    html("tr", {class: ["chosen", "refused"].includes(outcome) ? outcome : "beaten"},
      html("td", {}, outcome), html("td", {}, latency),
      html("td", {}, what, ...details.filter(Boolean).map(detail => html("small", {}, detail))));
  return html("div", {},
    html("h3", {}, "Candidates for ", html("code", {}, computation)),
    html("table", {class: "candidates"},
      html("tr", {}, ...["plan's cost", "one run", ""].map(name => html("th", {}, name))),
      ...candidates.map(row)));
}

function showQuery(query) {
  const parts = [html("h3", {}, query.name), html("pre", {}, query.text), html("p", {}, query.summary)];
  if (query.planned) parts.push(draw(query.drawing));
  parts.push(...query.choices.map(showChoice));
  if (query.notes.length)
    parts.push(html("h3", {}, "Pruned or passed over"), html("ul", {}, ...query.notes.map(note => html("li", {}, note))));
  return parts;
}

const entries = data.queries.map((query, index) => ({
  link: html("a", {href: `#q${index}`, title: query.name, class: query.planned ? "" : "refused"}, query.name),
  words: `${query.name} ${query.text}`.toLowerCase(),
  show: () => showQuery(query),
}));
if (data.whole)
  entries.unshift({link: html("a", {href: "#all"}, "The whole plan"), words: "", show: () => [draw(data.whole)]});
const list = document.getElementById("queries");
for (const entry of entries) list.append(entry.link);

function showPicked() {
  const picked = entries.find(entry => entry.link.hash === location.hash);
  const shown = picked ?? entries[0];
  for (const entry of entries) entry.link.setAttribute("aria-current", entry === shown);
  document.getElementById("detail").replaceChildren(...shown.show());
  const top = shown.link.offsetTop - list.scrollTop;
  if (top < 0 || top > list.clientHeight - shown.link.offsetHeight) list.scrollTop += top;
  if (picked) document.getElementById("explorer").scrollIntoView();
}
addEventListener("hashchange", showPicked);
// A link to the query that is already picked changes no hash.
addEventListener("click", event => {
  if (event.target.closest("a")?.getAttribute("href") === location.hash) showPicked();
});
showPicked();

document.getElementById("search").addEventListener("input", event => {
  const wanted = event.target.value.toLowerCase();
  for (const entry of entries) entry.link.hidden = !entry.words.includes(wanted);
});
