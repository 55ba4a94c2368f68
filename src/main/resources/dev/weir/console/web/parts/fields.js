// Buttons and form fields.

import { fill, h } from "../core/dom.js";
import { icon } from "./icons.js";

/** `kind` is "primary", "danger" or nothing. */
export function button(label, onclick, kind) {
  return h("button.button", { type: "button", class: kind, onclick: () => onclick() }, label);
}

export function iconButton(name, label, onclick) {
  return h("button.icon-button", { type: "button", title: label, "aria-label": label, onclick }, icon(name));
}

export function field(label, control, hint) {
  return h("label.field", h("span", label), control, hint && h("small", hint));
}

export function group(legend, ...content) {
  return h("fieldset", h("legend", legend), content);
}

export function input(name, attributes) {
  return h("input", { name, autocomplete: "off", spellcheck: "false", ...attributes });
}

/** A choice among `[value, label]` pairs, or among strings that are both. */
export function select(options, selected, attributes = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return h(
    "select",
    { onkeydown: openList, ...attributes },
    pairs.map(([value, label]) => h("option", { value, selected: value === selected }, label)),
  );
}

/** On a closed list an arrow key would choose each option that it passes, and a choice here acts at once. */
function openList(event) {
  if (
    event.target === event.currentTarget &&
    ["ArrowUp", "ArrowDown"].includes(event.key) &&
    event.target.showPicker
  ) {
    event.preventDefault();
    event.target.showPicker();
  }
}

export function checkbox(label, attributes, note) {
  return h(
    "label.check",
    h("input", { type: "checkbox", ...attributes }),
    h("span", label),
    note && h("small", note),
  );
}

/** Draws a place anew, and gives the keyboard back to the control of the same name and value. */
export function refill(place, ...content) {
  const focused = place.contains(document.activeElement) && document.activeElement;
  fill(place, content);
  if (focused) {
    const namesakes = [...place.querySelectorAll("[name]")].filter(
      (control) => control.name === focused.name,
    );
    (
      namesakes.find((control) => control.value === focused.value) ??
      namesakes[0] ??
      place.querySelector("select")
    )?.focus();
  }
}
