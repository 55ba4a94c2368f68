// Builds elements. A string only ever becomes text: the console parses no markup.

/** An HTML element, as in `h("p.hint", { id }, "text")`. Attributes named `on…` are listeners. */
export function h(selector, ...parts) {
  return build((tag) => document.createElement(tag), selector, parts);
}

/** The same for SVG. */
export function svg(selector, ...parts) {
  return build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), selector, parts);
}

/** Replaces an element's children. Lists are flattened, and `false`, `null` and "" left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

function build(create, selector, parts) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), value);
    } else if (value !== false && value != null) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  if (classes.length > 0) {
    element.classList.add(...classes);
  }
  return fill(element, parts);
}
