// Showing a verdict: its labels, and the words behind them.

import { model } from "./api.js";
import { element } from "./dom.js";

const details = new Map(model.labels.map((label) => [label.name, label]));
export const topLabels = model.labels.filter((label) => label.threshold !== null);

export function labelName(label) {
  const name = label.split("/").at(-1).replaceAll("_", " ");
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export function labelTone(label) {
  return details.get(label.split("/")[0])?.flags === false ? "warn" : "bad";
}

function tag(tone, name, title, score) {
  const figure = score !== undefined && element("span", {}, score.toFixed(2));
  return element("span", { className: `tag ${tone}`, title: title ?? "" }, name, figure);
}

export function tags(verdict) {
  const shown = verdict.labels.map((label) =>
    tag(labelTone(label), labelName(label), details.get(label)?.definition, verdict.scores[label]),
  );
  if (verdict.flagged === null) shown.push(tag("warn", "Not checked: another language"));
  if (verdict.policy) shown.push(tag("plain", `Policy (${verdict.policy.split(":")[0]})`));
  if (!shown.length) shown.push(tag("plain", "Not flagged"));
  return element("div", { className: "tags" }, ...shown);
}

/** The text as nodes, with the spans marked. Their offsets count code points. */
export function marked(text, spans) {
  const characters = Array.from(text);
  const edges = new Set([0, characters.length, ...spans.flatMap((span) => [span.start, span.end])]);
  const sorted = [...edges].sort((left, right) => left - right);
  return sorted.slice(1).map((end, index) => {
    const start = sorted[index];
    const piece = characters.slice(start, end).join("");
    const over = spans.filter((span) => span.start <= start && end <= span.end);
    const title = over.map((span) => labelName(span.label)).join(", ");
    return over.length ? element("mark", { title }, piece) : piece;
  });
}
