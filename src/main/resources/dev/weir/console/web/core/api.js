// Talks to the server.

/** The server's code and message for a request that it would not carry out. */
export class Refusal extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** A number that JavaScript would round or respell, as the server wrote it. */
export class ExactNumber {
  constructor(text) {
    this.text = text;
  }

  toString() {
    return this.text;
  }
}

let page = new AbortController();

/** Hangs up on what the page has asked, which stops that work at the server. */
export function cancelCalls() {
  page.abort();
  page = new AbortController();
}

/** Throws a Refusal. With `exact`, numbers that would lose a digit come as ExactNumber. */
export async function post(route, body = {}, { signal, exact } = {}) {
  const response = await fetch(`/console/api/${route}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.any([page.signal, signal].filter(Boolean)),
  }).catch((error) => {
    throw error.name === "AbortError"
      ? error
      : new Refusal("unreachable", "Weir cannot be reached. Check that it is still running.");
  });
  const text = await response.text();
  if (!response.headers.get("Content-Type")?.startsWith("application/json")) {
    throw new Refusal("unreachable", `The server answered ${response.status}. ${text.slice(0, 300)}`);
  }
  const answer = JSON.parse(text, exact ? keepDigits : undefined);
  if (!response.ok) {
    throw new Refusal(answer.error, answer.error_description);
  }
  return answer;
}

function keepDigits(_, value, context) {
  return typeof value === "number" && context && context.source !== String(value)
    ? new ExactNumber(context.source)
    : value;
}
