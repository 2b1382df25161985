// What the map and the plot have in common: a frame, marks, and pointing at the nearest mark.

import { html, svg } from "./dom.js";
import { scoreText, shortened } from "./format.js";
import { citation } from "./sentence.js";

const REACH = 14;

export function chartFrame(holder, label, margins) {
  const width = Math.max(280, holder.clientWidth);
  const height = Math.round(Math.min(440, Math.max(280, width * 0.72)));
  const box = { left: margins.left, right: width - margins.right, top: margins.top, bottom: height - margins.bottom };
  const root = svg("svg", { class: "figure", width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    svg("rect", { class: "frame", ...rectangle(box.left, box.top, box.right, box.bottom) }));
  holder.replaceChildren(root);
  return { root, box, height };
}

export const rectangle = (x1, y1, x2, y2) =>
  ({ x: Math.min(x1, x2), y: Math.min(y1, y2), width: Math.abs(x2 - x1), height: Math.abs(y2 - y1) });

/** A straight-line mapping from one interval to another. */
export const scale = ([low, high], [from, to]) => (value) => from + ((value - low) / (high - low)) * (to - from);

export const chartText = (kind, x, y, anchor, text) => svg("text", { class: kind, x, y, "text-anchor": anchor }, text);

export const uprightText = (kind, x, y, text) =>
  svg("text", { class: kind, transform: `translate(${x},${y}) rotate(-90)`, "text-anchor": "middle" }, text);

/** All the marks as one path of round dots, which stays quick with tens of thousands. */
export function dots(kind, points) {
  const steps = new Set(points.map(({ x, y }) => `M${x.toFixed(0)},${y.toFixed(0)}h0.01`));
  const crowding = points.length > 400 ? "crowded" : "";
  return svg("path", { class: `dots ${kind} ${crowding}`, d: [...steps].join("") });
}

export function pointerPlace(root, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(root.getScreenCTM().inverse());
  return { x, y };
}

function nearestPoint(points, { x, y }) {
  let [best, least] = [null, REACH];
  for (const point of points) {
    const distance = Math.hypot(point.x - x, point.y - y);
    if (distance < least) [best, least] = [point, distance];
  }
  return best;
}

/** Preview the pair under the pointer, open it on a click, and report any drag. */
export function enableMarks(root, points, { open, dragging, dragged }) {
  const ring = svg("circle", { class: "ring screen-only", r: 0 });
  const tip = html("div", { class: "tip", hidden: true });
  root.append(ring);
  root.after(tip);
  let start = null;
  const isDrag = (place) => start && Math.hypot(place.x - start.x, place.y - start.y) > 6;
  const preview = (point) => {
    tip.hidden = !point;
    ring.setAttribute("r", point ? 6 : 0);
    root.classList.toggle("on-mark", Boolean(point));
    if (!point) return;
    ring.setAttribute("cx", point.x);
    ring.setAttribute("cy", point.y);
    tip.classList.toggle("above", point.y > root.viewBox.baseVal.height / 2);
    tip.replaceChildren(html("strong", {}, scoreText(point.pair.score)), ...point.pair.ends.map((end) =>
      html("p", {}, shortened(end.text, 110), html("span", { class: "aside" }, citation(end)))));
  };
  root.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    start = pointerPlace(root, event);
    root.setPointerCapture(event.pointerId);
  });
  root.addEventListener("pointermove", (event) => {
    const place = pointerPlace(root, event);
    preview(isDrag(place) ? null : nearestPoint(points, place));
    if (isDrag(place)) dragging(start, place);
  });
  root.addEventListener("pointerup", (event) => {
    const place = pointerPlace(root, event);
    const point = start && nearestPoint(points, place);
    if (isDrag(place)) dragged(start, place);
    else if (point) open(point.pair);
    start = null;
  });
  root.addEventListener("pointercancel", () => (start = null));
  root.addEventListener("pointerleave", () => preview(null));
}
