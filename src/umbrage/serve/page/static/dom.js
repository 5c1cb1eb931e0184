// Building the page. Strings only ever become text nodes, so a comment is never read as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function meter(share, line) {
  const bar = element("span", { className: "meter" }, element("i"));
  bar.firstChild.style.width = `${100 * share}%`;
  if (line) bar.appendChild(element("u")).style.left = `${100 * line}%`;
  return bar;
}

export const number = (value) => value.toLocaleString("en");
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

let hiding;

export function toast(message, tone = "") {
  const box = Object.assign(byId("toast"), { textContent: message, className: tone, hidden: false });
  clearTimeout(hiding);
  hiding = setTimeout(() => (box.hidden = true), tone === "bad" ? 8000 : 2000);
}
