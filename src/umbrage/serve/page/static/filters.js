// Which part of the queue is shown.

import { byId, counted, element, number } from "./dom.js";
import { labelName } from "./verdict.js";

const VIEWS = new Map([
  [":all", "All comments"],
  [":flagged", "Flagged"],
  [":unchecked", "Not checked"],
]);
const viewName = (view) => VIEWS.get(view) ?? labelName(view);

export class Filters {
  label = ":all";
  upload = "";

  constructor(onChange) {
    this.onChange = onChange;
    byId("order").addEventListener("change", onChange);
    byId("source").addEventListener("change", (event) => {
      this.upload = event.target.value;
      onChange();
    });
  }

  get query() {
    return { label: this.label, order: byId("order").value, ...(this.upload && { upload: this.upload }) };
  }

  showUploads(uploads) {
    if (!uploads.some((upload) => String(upload.id) === this.upload)) this.upload = "";
    const options = uploads.map((upload) => new Option(upload.name, upload.id));
    byId("source").replaceChildren(new Option("All files", ""), ...options);
    Object.assign(byId("source"), { value: this.upload, hidden: uploads.length < 2 && !this.upload });
  }

  showCounts(counts, decisions, scanning) {
    const count = (view) => (Object.hasOwn(counts, view) ? counts[view] : 0);
    const commonest = Object.keys(counts).sort((left, right) => counts[right] - counts[left]);
    const always = [":all", ":flagged", ...(count(":unchecked") ? [":unchecked"] : [])];
    const buttons = [...new Set([...always, ...commonest, this.label])].map((view) => {
      const onclick = () => {
        this.label = view;
        this.onChange();
      };
      const figure = element("span", {}, number(count(view)));
      return element("button", { ariaPressed: view === this.label, onclick }, viewName(view), figure);
    });
    byId("filters").replaceChildren(...buttons);
    byId("queue-title").textContent = viewName(this.label);
    const facts = [`${number(count(this.label))} waiting`, `${counted(decisions, "decision")} saved`];
    byId("queue-summary").textContent = [...facts, ...(scanning ? ["still scanning"] : [])].join(" · ");
  }
}
