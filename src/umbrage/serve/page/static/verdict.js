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
  const slice = (start, end) => characters.slice(start, end).join("");
  const runs = [];
  for (const { start, end, label } of spans.toSorted((left, right) => left.start - right.start)) {
    if (!runs.length || start > runs.at(-1).end) runs.push({ start, end, names: new Set() });
    runs.at(-1).end = Math.max(runs.at(-1).end, end);
    runs.at(-1).names.add(labelName(label));
  }
  const nodes = runs.flatMap(({ start, end, names }, index) => [
    slice(runs[index - 1]?.end ?? 0, start),
    element("mark", { title: [...names].join(", ") }, slice(start, end)),
  ]);
  return [...nodes, slice(runs.at(-1)?.end ?? 0)];
}
