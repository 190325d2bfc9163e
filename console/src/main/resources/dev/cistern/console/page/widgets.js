// Builds elements from values. A string always becomes a text node, so no name is ever markup.

const SVG_TAGS = new Set(["svg", "rect", "line", "polyline", "text"]);

export function element(tag, attributes, ...children) {
  const made = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

export function size(bytes) {
  const power = bytes < 1024 ? 0 : Math.floor(Math.log2(bytes) / 10);
  return power === 0
    ? `${Math.round(bytes)} B`
    : `${(bytes / 1024 ** power).toFixed(1)} ${"KMGTPE"[power - 1]}iB`;
}

export const count = (number) => number.toLocaleString("en");
export const note = (...children) => element("p", { class: "note" }, ...children);
export const coloured = (colour, text) => element("span", { class: colour }, text);
export const clipped = (text) => element("span", { title: text }, text);

/** A size, and a bar for its share of a whole. */
export function share(bytes, whole, colour) {
  const width = `${whole === 0 ? 0 : Math.min(100, (100 * bytes) / whole)}%`;
  const bar = element("svg", { class: `bar ${colour}` }, element("rect", { width, height: "100%" }));
  return element("span", {}, size(bytes), bar);
}

/** Each column is [heading, cell of a row, class]. */
export function table(columns, rows) {
  const line = (tag, content) =>
    element("tr", {}, ...columns.map((column) => element(tag, { class: column[2] ?? "" }, content(column))));
  return element(
    "table",
    {},
    element("thead", {}, line("th", ([heading]) => heading)),
    element("tbody", {}, ...rows.map((row) => line("td", ([, cell]) => cell(row)))),
  );
}

/** Each series is [label, field of a sample, colour]. Returns a line chart and its legend. */
export function chart(samples, series, unit) {
  if (samples.length < 2) {
    return [note("Collecting samples…")];
  }
  const [left, right, top, bottom] = [84, 590, 8, 128];
  const times = samples.map((sample) => Date.parse(sample.time));
  const highest = Math.max(1024, ...series.flatMap(([, field]) => samples.map((sample) => sample[field])));
  const ceiling = 2 ** Math.ceil(Math.log2(highest));
  const x = (time) => left + ((right - left) * (time - times[0])) / (times.at(-1) - times[0]);
  const y = (value) => bottom - ((bottom - top) * value) / ceiling;

  const grid = [0, ceiling / 2, ceiling].flatMap((value) => [
    element("line", { x1: left, x2: right, y1: y(value), y2: y(value) }),
    element("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, size(value) + unit),
  ]);
  const clock = [[times[0], "start"], [times.at(-1), "end"]].map(([time, anchor]) =>
    element("text", { x: x(time), y: bottom + 16, "text-anchor": anchor }, new Date(time).toLocaleTimeString()),
  );
  const lines = series.map(([, field, colour]) =>
    element("polyline", {
      class: colour,
      points: samples.map((sample, i) => `${x(times[i])},${y(sample[field])}`).join(" "),
    }),
  );
  const legend = series.map(([label, field, colour]) =>
    coloured(colour, `${label} ${size(samples.at(-1)[field])}${unit}`),
  );
  const description = series.map(([label]) => label).join(", ") + " over time";
  return [
    element("svg", { class: "chart", viewBox: "0 0 600 150", role: "img", "aria-label": description },
      ...grid, ...clock, ...lines),
    element("div", { class: "legend" }, ...legend),
  ];
}
