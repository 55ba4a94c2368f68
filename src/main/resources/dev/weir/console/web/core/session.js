// Who is signed in, and the ways in and out. The cookie is out of any script's reach.

import { post, Refusal } from "./api.js";

const ATTEMPT = "weir-sign-in";

export const session = { user: null, hasIssuer: false, mcp: "", tools: {} };

let changed = () => {};

export const isSignedIn = () => session.user !== null;

/** The listener is given the reason, if a session ended by itself. */
export function onSessionChange(listener) {
  changed = listener;
}

/** Learns who is signed in, and finishes a sign-in from which the issuer has sent us back. */
export async function startSession() {
  await refreshSession();
  const reply = new URLSearchParams(location.search);
  if (!reply.has("state")) {
    return;
  }
  const attempt = JSON.parse(sessionStorage.getItem(ATTEMPT));
  sessionStorage.removeItem(ATTEMPT);
  history.replaceState(null, "", `/${attempt?.page ?? ""}`);
  if (attempt?.state !== reply.get("state")) {
    throw new Refusal("forbidden", "That sign-in was not started in this tab. Sign in again.");
  }
  if (reply.has("error")) {
    throw new Refusal("forbidden", `The sign-in service answered: ${reply.get("error")}.`);
  }
  await signIn("issuer-code", { code: reply.get("code"), verifier: attempt.verifier });
}

/** Roles decide which tools there are, so this follows any change of roles. */
export async function refreshSession() {
  Object.assign(session, await post("session/state"));
}

/** `next` is the address to show then, in place of the present one. */
export async function signIn(way, proof, next) {
  Object.assign(session, await post(`session/${way}`, proof));
  if (next) {
    history.replaceState(null, "", next);
  }
  changed();
}

export async function goToIssuer() {
  const { url, state, verifier } = await post("session/issuer");
  sessionStorage.setItem(ATTEMPT, JSON.stringify({ state, verifier, page: location.hash }));
  location.assign(url);
}

export async function signOut() {
  Object.assign(session, await post("session/end"));
  history.replaceState(null, "", "/");
  changed();
}

export function loseSession(reason) {
  Object.assign(session, { user: null, tools: {} });
  changed(reason);
}
