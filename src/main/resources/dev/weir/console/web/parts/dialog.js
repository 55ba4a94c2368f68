// Forms that change something, and the dialogs that hold them.

import { fill, h } from "../core/dom.js";
import { redraw } from "../core/route.js";
import { button } from "./fields.js";
import { snippet } from "./layout.js";
import { failure } from "./states.js";

/** `submit` is given the FormData. If it is refused, the form says why and keeps what was typed. */
export function form(fields, buttons, submit) {
  const problem = h("div");
  async function onsubmit(event) {
    event.preventDefault();
    if (element.hasAttribute("aria-busy")) {
      return;
    }
    element.setAttribute("aria-busy", "true");
    fill(problem);
    try {
      await submit(new FormData(element));
    } catch (error) {
      fill(problem, error.name !== "AbortError" && failure(error));
    }
    element.removeAttribute("aria-busy");
  }
  const element = h("form.stack", { onsubmit }, fields, problem, h("div.row.buttons", buttons));
  return element;
}

export function submitButton(label, kind = "primary") {
  return h("button.button", { class: kind }, label);
}

/**
 * Asks for a change, and draws the page anew once it is made. If `submit` gives secrets, as
 * `{label: text}`, they are shown first.
 */
export function askFor({ title, fields, action, kind, submit }) {
  const buttons = [button("Cancel", () => dialog.close()), submitButton(action, kind)];
  const dialog = open(
    title,
    form(fields, buttons, async (values) => {
      const secrets = await submit(values);
      dialog.close();
      if (secrets) {
        reveal(secrets);
      } else {
        redraw();
      }
    }),
  );
}

/** Asks before something that cannot be undone. */
export function confirmLoss({ title, consequence, action, carryOut }) {
  const submit = async () => void (await carryOut());
  askFor({ title, fields: h("p", consequence), action, kind: "danger", submit });
}

/** Does something that has no place of its own in which to fail. */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    if (error.name !== "AbortError") {
      tell("That did not work", failure(error));
    }
  }
}

function reveal(secrets) {
  const shown = Object.entries(secrets).map(([label, text]) =>
    h("div.field", h("span", label), snippet(text)),
  );
  tell("Copy this now", h("p", "It is shown only this once."), shown).addEventListener("close", redraw);
}

function tell(title, ...content) {
  const done = button("Done", () => dialog.close(), "primary");
  const dialog = open(title, h("div.stack", content, h("div.row.buttons", done)));
  return dialog;
}

function open(title, content) {
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("h2", title),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
