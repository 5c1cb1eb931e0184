// Uploading files, and watching them scan.

import { call, model } from "./api.js";
import { byId, counted, element, meter, number, toast } from "./dom.js";
import { showUpload } from "./queue.js";

const POLL_MS = 500;
const picker = byId("file");
const problem = byId("upload-problem");
const columnForm = problem.querySelector("form");
const columnChoice = problem.querySelector("select");
const cards = new Map();
let lastFile;
let polling;

function newCard(upload) {
  const review = element("a", { className: "button", href: "#queue" }, "Review");
  review.onclick = () => showUpload(upload.id);
  const remove = element("button", { className: "quiet bad" }, "Delete");
  remove.onclick = async () => {
    if (!confirm(`Delete the comments of ${upload.name}? Your decisions are kept.`)) return;
    remove.disabled = true;
    await call("DELETE", `v1/uploads/${upload.id}`).catch((error) => toast(error.message, "bad"));
    remove.disabled = false;
    open();
  };
  const lines = ["", ...upload.notes].map((line) => element("p", { className: "muted" }, line));
  const about = element("div", {}, element("h2", {}, upload.name), ...lines);
  const buttons = element("div", { className: "inline" }, review, remove);
  return element("li", { className: "card" }, element("div", { className: "spread" }, about, buttons), meter(0));
}

function update(card, { rows, scanned, flagged, unchecked }) {
  const facts = [
    scanned < rows ? `Scanning: ${number(scanned)} of ${number(rows)}` : `${counted(rows, "comment")} scanned`,
    `${number(flagged)} flagged`,
    unchecked && `${number(unchecked)} not checked (another language)`,
  ];
  card.querySelector("p").textContent = facts.filter(Boolean).join(" · ");
  card.querySelector(".meter").hidden = scanned === rows;
  card.querySelector(".meter i").style.width = `${(100 * scanned) / rows}%`;
}

export async function open() {
  const uploads = await call("GET", "v1/uploads");
  for (const [id, card] of cards) {
    if (!uploads.some((upload) => upload.id === id)) card.remove();
  }
  for (const upload of uploads.toReversed()) {
    if (!cards.has(upload.id)) {
      cards.set(upload.id, newCard(upload));
      byId("uploads").prepend(cards.get(upload.id));
    }
    update(cards.get(upload.id), upload);
  }
  clearTimeout(polling);
  if (uploads.some((upload) => upload.scanned < upload.rows)) polling = setTimeout(open, POLL_MS);
}

async function send(file, column) {
  const title = byId("drop-title");
  const invitation = title.textContent;
  lastFile = file;
  problem.hidden = picker.disabled = true;
  title.textContent = `Reading ${file.name}…`;
  try {
    const limit = model.limits.upload_bytes;
    if (file.size > limit) throw new Error(`The limit is ${limit >> 20} MB. Split the file, or compress it.`);
    const query = new URLSearchParams({ name: file.name, ...(column && { text_column: column }) });
    await call("POST", `v1/uploads?${query}`, file);
    await open();
  } catch (error) {
    const columns = error.details?.[0]?.columns ?? [];
    // With a choice of columns on offer, the advice meant for API callers would only confuse.
    problem.querySelector(".error").textContent = columns.length ? error.message.split("\n")[0] : error.message;
    columnChoice.replaceChildren(...columns.map((name) => new Option(name, name)));
    columnForm.hidden = !columns.length;
    problem.hidden = false;
  }
  title.textContent = invitation;
  Object.assign(picker, { disabled: false, value: "" });
}

picker.addEventListener("change", () => picker.files.length && send(picker.files[0]));
columnForm.addEventListener("submit", (event) => {
  event.preventDefault();
  send(lastFile, columnChoice.value);
});
