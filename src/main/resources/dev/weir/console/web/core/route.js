// Addresses, which are `#/page?query`.

export function currentRoute() {
  const [, name, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { name: name || "data", query: new URLSearchParams(query) };
}

/** A list among the values repeats its key. */
export function address(page, values = {}) {
  const pairs = Object.entries(values).flatMap(([key, value]) =>
    [value ?? []].flat().map((each) => [key, each]),
  );
  return pairs.length > 0 ? `#/${page}?${new URLSearchParams(pairs)}` : `#/${page}`;
}

export function go(page, values) {
  location.hash = address(page, values);
}

/** Keeps a page's choices in its address, for a reload or a link, without drawing it anew. */
export function remember(page, values) {
  history.replaceState(null, "", address(page, values));
}

export function redraw() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** The table, view or model that an address names. */
export function objectIn(query) {
  return { database: query.get("database"), namespace: query.getAll("namespace"), name: query.get("name") };
}
