// The elements, figures and tables that the page is made of.
const WIDTH = 1050, LEFT = 70, RIGHT = WIDTH - 30;

// Strings become text nodes, so nothing in the report is ever parsed as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter(child => child || child === 0));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const label = (x, y, text, anchor = "middle", kind = "") =>
  svg("text", {x, y, "text-anchor": anchor, class: kind}, text);
const figure = (kind, height, ...children) => html("div", {class: "scroll"},
  svg("svg", {class: kind, viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": kind}, children));
const link = (text, onclick) => Object.assign(html("button", {class: "link"}, text), {onclick});
const card = (name, value, note) => html("div", {}, html("span", {class: "faint"}, name), html("b", {}, value), note);

const count = number => number.toLocaleString("en-US");
const us = time => `${time.toFixed(2)} µs`;
const times = gain => `${gain.toFixed(2)}×`;
const isRange = range => range && range[0] < range[1];
const rangeText = range => isRange(range) ? ` (${range[0].toFixed(2)}–${times(range[1])})` : "";
const mayBeNoFaster = range => isRange(range) && range[0] <= 1;
const pairs = fields => Object.entries(fields).map(([key, value]) => `${key}=${value}`).join(" ");

function ticks(most) {
  const unit = 10 ** Math.floor(Math.log10(most / 4));
  const step = unit * [1, 2, 5, 10].find(factor => most / (unit * factor) <= 8);
  return Array.from({length: Math.floor(most / step) + 1}, (_, i) => +(i * step).toPrecision(6));
}

// A column is {name, value(row), show(value, row), kind}, where `kind` is a class for its cells. A click
// on its head sorts by the value. Only the first `most` rows are shown, until all are asked for.
function table(kind, columns, rows, most = Infinity) {
  const cell = (column, row, value = column.value(row)) =>
    html("td", {class: column.kind ?? ""}, value === undefined ? "–" : (column.show ?? String)(value, row));
  const body = html("tbody", {}), foot = html("p", {class: "faint"});
  let sorted = rows, wanted = () => true, showsAll = false;

  function draw() {
    const kept = sorted.filter(wanted);
    body.replaceChildren(...(showsAll ? kept : kept.slice(0, most)).map(row =>
      html("tr", {class: row.kind ?? ""}, columns.map(column => cell(column, row)))));
    foot.replaceChildren(kept.length > most
      ? link(showsAll ? `Show only ${most}` : `Show all ${count(kept.length)}`, () => { showsAll = !showsAll; draw(); })
      : kept.length === 0 && rows.length > 0 ? "No row matches." : "");
  }

  const heads = columns.map(column => {
    const head = html("th", {class: column.kind ?? ""}, html("button", {}, column.name));
    head.onclick = () => {
      // What is sought in a long table is its largest figures.
      const first = rows.length > most && rows.some(row => typeof column.value(row) === "number") ? -1 : 1;
      const sign = {ascending: -1, descending: 1}[head.getAttribute("aria-sort")] ?? first;
      heads.forEach(other => other.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const order = (a, b) => a === undefined || b === undefined ? (a === undefined) - (b === undefined)
        : sign * (typeof a === "number" ? a - b : a.localeCompare(b, "en", {numeric: true}));
      sorted = [...rows].sort((a, b) => order(column.value(a), column.value(b)));
      draw();
    };
    return head;
  });
  draw();
  const whole = html("div", {}, html("div", {class: "scroll"},
    html("table", {class: kind}, html("thead", {}, html("tr", {}, heads)), body)), foot);
  return Object.assign(whole, {keepOnly(test) { wanted = test; draw(); }});
}
