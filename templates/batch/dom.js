"use strict";
// Element construction and keyboard focus. Repository text reaches the page only as text nodes and attribute values.

const ARROW_STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, Home: -Infinity, End: Infinity };

const getById = (id) => document.getElementById(id);
const formatNumber = (count) => count.toLocaleString("en");
const formatCount = (count, singular, plural = `${singular}s`) => `${formatNumber(count)} ${count === 1 ? singular : plural}`;
const joinNames = (items) => items.map((item) => item.name).join(", ");
const compareNatural = new Intl.Collator("en", { numeric: true }).compare;
const listButtons = (group) => [...group.querySelectorAll("button")];

/** Create a `tag` element. Empty `children` (false, null or "") are omitted. */
function createElement(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

/** Create a button. `key` identifies it within its group, so that it keeps the focus when the group is redrawn. */
function createButton(className, key, onclick, ...children) {
  const button = Object.assign(createElement("button", className, ...children), { type: "button", onclick });
  button.dataset.key = key;
  return button;
}

/** Make `current` the only tab stop of `group` (a roving tabindex). */
function setTabStop(group, current) {
  for (const button of listButtons(group)) button.tabIndex = button === current ? 0 : -1;
}

/** Replace the children of the `[data-group]` element `id`, keeping its tab stop and the focus. */
function fillGroup(id, children) {
  const group = getById(id);
  const hadFocus = group.contains(document.activeElement);
  const key = group.querySelector("[tabindex='0']")?.dataset.key;
  group.replaceChildren(...children);
  const buttons = listButtons(group);
  const current = buttons.find((button) => button.dataset.key === key) ?? buttons[0];
  setTabStop(group, current);
  if (hadFocus) (current ?? getById("matches")).focus({ preventScroll: true });
}

for (const group of document.querySelectorAll("[data-group]")) {
  group.addEventListener("focusin", ({ target }) => target.matches("button") && setTabStop(group, target));
  group.onkeydown = (event) => {
    if (!(event.key in ARROW_STEPS) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const buttons = listButtons(group);
    const index = buttons.indexOf(event.target) + ARROW_STEPS[event.key];
    buttons[Math.max(0, Math.min(index, buttons.length - 1))]?.focus();
  };
}
