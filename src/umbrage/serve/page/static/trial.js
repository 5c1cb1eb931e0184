// "Try a text".

import { check } from "./api.js";
import { byId, element, meter } from "./dom.js";
import { labelName, labelTone, marked, tags, topLabels } from "./verdict.js";

const TYPING_PAUSE_MS = 150;
const HEADINGS = new Map([
  [true, ["bad", "Flagged"]],
  [false, ["good", "Not flagged"]],
  [null, ["warn", "Not checked"]],
]);
const input = byId("trial");
const result = byId("trial-result");

function scoreRow({ name, threshold, definition }, verdict) {
  return element(
    "li",
    { className: verdict.labels.includes(name) ? labelTone(name) : "plain", title: definition ?? "" },
    element("span", {}, labelName(name)),
    meter(verdict.scores[name], threshold),
    element("span", {}, verdict.scores[name].toFixed(2)),
  );
}

function describe(text, verdict) {
  const [tone, heading] = HEADINGS.get(verdict.flagged);
  const title = element("h2", { className: `verdict ${tone}` }, heading);
  const plain = verdict.flagged === false && !verdict.labels.length && !verdict.policy;
  const parts = [
    element("div", { className: "spread" }, title, !plain && tags(verdict)),
    element("p", { className: "text", dir: "auto" }, ...marked(text, verdict.spans)),
  ];
  // Low scores for a language that the model cannot read would look like a clean result.
  if (verdict.flagged === null) return parts;
  return [
    ...parts,
    element("ul", { className: "scores" }, ...topLabels.map((label) => scoreRow(label, verdict))),
    element("div", { className: "origin" }, "A label is given when its bar passes the line."),
  ];
}

async function judge() {
  const text = input.value;
  const parts = await check(text).then(
    (verdict) => describe(text, verdict),
    (error) => [element("p", { className: "error" }, error.message)],
  );
  if (text !== input.value) return;
  result.replaceChildren(...parts);
  result.hidden = !text.trim();
}

let pause;
input.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(judge, TYPING_PAUSE_MS);
});

export const open = () => input.focus();
