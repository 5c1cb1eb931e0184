// One comment in the queue.

import { check } from "./api.js";
import { element, number } from "./dom.js";
import { labelName, marked, tags, topLabels } from "./verdict.js";

export class Card {
  #corrected = false;
  #explained = false;

  constructor(comment, { onSelect, onDecide }) {
    this.comment = comment;
    this.text = element("p", { className: "text", dir: "auto" }, comment.text);
    const origin = comment.upload ? `${comment.upload}, row ${number(comment.row)}` : "From the API";
    const context = Object.entries(comment.context).map(([name, value]) =>
      element("span", {}, name, element("b", { dir: "auto" }, value)),
    );
    const reveal = element("button", { className: "reveal", onclick: () => this.reveal() }, "Reveal");
    const decide = (name, tone, abusive) =>
      element(
        "button",
        // The next card slides under the pointer, where a double click would decide it unread.
        { className: `decide primary ${tone}`, onclick: (event) => event.detail < 2 && onDecide(abusive) },
        name,
        element("kbd", { ariaHidden: "true" }, name[0]),
      );
    this.node = element(
      "li",
      { className: "card comment", tabIndex: -1 },
      element("div", { className: "spread" }, tags(comment), element("span", { className: "origin" }, origin)),
      element("div", { className: "words" }, this.text, reveal),
      context.length && element("div", { className: "context" }, ...context),
      element("div", { className: "actions" }, decide("Abusive", "bad", true), decide("Fine", "good", false), this.#kinds()),
    );
    this.node.classList.toggle("sensitive", comment.flagged !== false || comment.labels.length > 0);
    this.node.addEventListener("click", () => onSelect(this));
  }

  reveal() {
    this.node.classList.remove("sensitive");
  }

  /** Marks the words behind the labels. Without them the comment is still whole, so errors pass. */
  async explain() {
    if (this.#explained || !this.comment.labels.length) return;
    this.#explained = true;
    const verdict = await check(this.comment.text).catch(() => null);
    if (verdict) this.text.replaceChildren(...marked(this.comment.text, verdict.spans));
  }

  /** Nothing unless the moderator changed them: a model learns nothing from its own labels. */
  correctedLabels() {
    const boxes = this.#corrected ? [...this.node.querySelectorAll(".kinds input")] : [];
    return Object.fromEntries(boxes.map((box) => [box.value, box.checked]));
  }

  #kinds() {
    const boxes = topLabels
      .filter(({ name }) => name !== "toxicity")
      .map(({ name, definition }) => {
        const checked = this.comment.labels.includes(name);
        const box = element("input", { type: "checkbox", value: name, checked });
        return element("label", { title: definition ?? "" }, box, labelName(name));
      });
    const kinds = element("div", { className: "kinds", onchange: () => (this.#corrected = true) }, ...boxes);
    return boxes.length && element("details", {}, element("summary", {}, "Correct the labels"), kinds);
  }
}
