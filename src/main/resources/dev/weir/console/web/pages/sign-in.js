// The ways in.

import { h } from "../core/dom.js";
import { goToIssuer, session, signIn } from "../core/session.js";
import { form, submitButton } from "../parts/dialog.js";
import { field, input } from "../parts/fields.js";
import { brand } from "../parts/shell.js";
import { failure } from "../parts/states.js";
import { tabs } from "../parts/tabs.js";

export function signInPage(problem) {
  return gate(
    "Sign in",
    "See your data as your agents see it.",
    problem && failure(problem),
    tabs({ "Single sign-on": session.hasIssuer && byIssuer, Password: byPassword, Key: byKey }),
  );
}

/** Where the link that `weir serve` prints leads. */
export function welcomePage(invitation) {
  const fields = [
    field("Your name", nameInput(), "Lower-case letters, digits, _ or -."),
    field("A password", passwordInput("new-password"), "You sign in with it from now on."),
  ];
  const submit = (values) => signIn("invitation", { invitation, ...Object.fromEntries(values) }, "/");
  return gate(
    "Welcome",
    "Make the first administrator's account.",
    h("section.card", h("div.padded", form(fields, submitButton("Create account"), submit))),
    h("p", h("a", { href: "#/" }, "I have an account")),
  );
}

function gate(title, lead, ...content) {
  return h("main.gate", brand(), h("header", h("h1", title), h("p", lead)), content);
}

function byIssuer() {
  const note = h("p", "You sign in at your organisation, and come back here.");
  return h("div.padded", form(note, submitButton("Continue"), goToIssuer));
}

function byPassword() {
  return way("password", field("Name", nameInput()), field("Password", passwordInput("current-password")));
}

function byKey() {
  const key = input("key", { type: "password", required: true, placeholder: "weir_…" });
  return way("key", field("Key", key, "The one that your agent uses. An administrator can give you one."));
}

function way(name, ...fields) {
  return h(
    "div.padded",
    form(fields, submitButton("Sign in"), (values) => signIn(name, Object.fromEntries(values))),
  );
}

function nameInput() {
  return input("name", { required: true, autofocus: true, autocomplete: "username", autocapitalize: "none" });
}

function passwordInput(autocomplete) {
  return input("password", { type: "password", required: true, autocomplete });
}
