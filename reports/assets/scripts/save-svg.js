// Saves a drawing as an SVG file that stands alone: light colours, and no stylesheet needed.

import { download, html } from "./dom.js";

const PRESENTATION = [
  "fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray",
  "stroke-linecap", "font-family", "font-size", "font-style", "font-weight",
];

export function saveSvg(drawing, name) {
  const copy = drawing.cloneNode(true);
  for (const part of copy.querySelectorAll(".screen-only")) part.remove();
  for (const part of copy.querySelectorAll(".lit")) part.classList.remove("lit");
  const stage = html("div", { class: "light offstage" }, copy);
  document.body.append(stage);
  const parts = [copy, ...copy.querySelectorAll("*")];
  const looks = parts.map((part) => {
    const style = getComputedStyle(part);
    return PRESENTATION.map((property) => [property, style.getPropertyValue(property)]);
  });
  stage.remove();
  parts.forEach((part, index) => {
    for (const [property, value] of looks[index]) part.setAttribute(property, value);
    for (const attribute of ["class", "tabindex", "data-key"]) part.removeAttribute(attribute);
  });
  // XML cannot hold control characters, which scans sometimes do.
  const text = new XMLSerializer().serializeToString(copy).replace(/[\x00-\x08\x0b\x0c\x0e-\x1f]/g, " ");
  download(`${name}.svg`, "image/svg+xml", text);
}
