// Working through the queue.

import { call } from "./api.js";
import { Card } from "./card.js";
import { byId, toast } from "./dom.js";
import { Filters } from "./filters.js";

const PAGE = 20;
const CARDS_AHEAD = 8;
const POLL_MS = 2000;
const list = byId("comments");
const filters = new Filters(() => inTurn(reload));
const decided = [];
const unsaved = new Set();
let cards = [];
let current;
let scanning = false;
let polling;
let turn = Promise.resolve();

/** Calls go one at a time, so that an undo never overtakes its decision. */
function inTurn(work) {
  turn = turn.then(work).catch((error) => toast(error.message, "bad"));
}

function select(card, scroll = true) {
  current?.node.removeAttribute("aria-current");
  current = card;
  byId("queue-empty").hidden = cards.length > 0;
  if (!card) return;
  card.node.setAttribute("aria-current", "true");
  if (scroll) {
    card.node.focus({ preventScroll: true });
    card.node.scrollIntoView({ block: "nearest" });
  }
  cards.slice(cards.indexOf(card)).slice(0, CARDS_AHEAD).forEach((near) => near.explain());
}

function newCard(comment) {
  const onSelect = (card) => card !== current && cards.includes(card) && move(card);
  return new Card(comment, { onSelect, onDecide: decide });
}

async function fetchPage(offset) {
  const query = new URLSearchParams({ ...filters.query, limit: PAGE, offset });
  const page = await call("GET", `v1/queue?${query}`);
  filters.showCounts(page.counts, page.decisions, scanning);
  return page.comments;
}

async function reload() {
  const comments = await fetchPage(0);
  cards = comments.map(newCard);
  list.replaceChildren(...cards.map((card) => card.node));
  select(cards[0]);
  scrollTo(0, 0);
}

/** Reads from the top, since a scan or another moderator may have changed the order. */
async function topUp() {
  for (let offset = 0; ; offset += PAGE) {
    const comments = await fetchPage(offset);
    if (cards.length - cards.indexOf(current) > CARDS_AHEAD) break;
    const known = new Set([...cards, ...unsaved].map((card) => card.comment.id));
    const added = comments.filter((comment) => !known.has(comment.id)).map(newCard);
    cards.push(...added);
    list.append(...added.map((card) => card.node));
    if (comments.length < PAGE || added.length > CARDS_AHEAD) break;
  }
  select(current ?? cards[0], false);
}

function move(card) {
  if (!card) return;
  select(card);
  if (cards.length - cards.indexOf(card) <= CARDS_AHEAD) inTurn(topUp);
}

function putBack(card, index) {
  cards.find((other) => other.comment.id === card.comment.id)?.node.remove();
  cards = cards.filter((other) => other.comment.id !== card.comment.id);
  list.insertBefore(card.node, cards[index]?.node ?? null);
  cards.splice(index, 0, card);
  select(card);
}

export function decide(abusive) {
  const card = current;
  if (!card) return;
  const index = cards.indexOf(card);
  cards.splice(index, 1);
  card.node.remove();
  unsaved.add(card);
  select(cards[index] ?? cards.at(-1));
  const body = { comment_id: card.comment.id, abusive, labels: abusive ? card.correctedLabels() : {} };
  inTurn(async () => {
    try {
      const { id } = await call("POST", "v1/decisions", body);
      decided.push({ id, card, index });
    } catch (error) {
      if (error.status !== 404) putBack(card, index);
      throw new Error(`Not saved. ${error.message}`);
    } finally {
      unsaved.delete(card);
    }
    byId("undo").disabled = false;
    toast(abusive ? "Saved as abusive" : "Saved as fine");
    if (!unsaved.size) await topUp();
  });
}

export function undo() {
  inTurn(async () => {
    if (!decided.length) return;
    const { id, card, index } = decided.at(-1);
    await call("DELETE", `v1/decisions/${id}`).catch((error) => {
      if (error.status !== 404) throw error;
    });
    decided.pop();
    byId("undo").disabled = !decided.length;
    putBack(card, index);
    toast("Undone");
    await topUp();
  });
}

async function watchUploads() {
  const uploads = await call("GET", "v1/uploads");
  scanning = uploads.some((upload) => upload.scanned < upload.rows);
  filters.showUploads(uploads);
  clearTimeout(polling);
  if (scanning) polling = setTimeout(() => inTurn(() => watchUploads().then(topUp)), POLL_MS);
}

export const step = (by) => move(cards[cards.indexOf(current) + by]);
export const reveal = () => current?.reveal();
export const showUpload = (id) => (filters.upload = String(id));
export const open = () => inTurn(() => watchUploads().then(reload));
