// The review page: its sections, its keys, and the blur setting.

import { byId, toast } from "./dom.js";
import * as files from "./files.js";
import * as queue from "./queue.js";
import * as trial from "./trial.js";

const SECTIONS = new Map([
  ["queue", queue],
  ["try", trial],
  ["files", files],
]);
const blur = byId("blur");
const KEYS = new Map([
  ["j", () => queue.step(1)],
  ["arrowdown", () => queue.step(1)],
  ["k", () => queue.step(-1)],
  ["arrowup", () => queue.step(-1)],
  ["a", (event) => event.repeat || queue.decide(true)],
  ["f", (event) => event.repeat || queue.decide(false)],
  ["u", (event) => event.repeat || queue.undo()],
  ["r", queue.reveal],
  ["b", () => blur.click()],
]);

function showSection() {
  const asked = location.hash.slice(1);
  const shown = SECTIONS.has(asked) ? asked : "queue";
  for (const name of SECTIONS.keys()) {
    byId(`view-${name}`).hidden = name !== shown;
    document.querySelector(`.tabs [href="#${name}"]`).ariaCurrent = name === shown ? "page" : null;
  }
  SECTIONS.get(shown).open();
}

function applyBlur() {
  document.body.classList.toggle("blurring", blur.checked);
  localStorage.setItem("blur", blur.checked);
}

addEventListener("keydown", (event) => {
  const action = KEYS.get(event.key?.toLowerCase());
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (!action || modified || byId("view-queue").hidden || event.target.matches("select")) return;
  event.preventDefault();
  action(event);
});
addEventListener("hashchange", showSection);
addEventListener("unhandledrejection", (event) => toast(event.reason.message, "bad"));
byId("undo").addEventListener("click", queue.undo);
blur.addEventListener("change", applyBlur);

blur.checked = localStorage.getItem("blur") === "true";
applyBlur();
showSection();
