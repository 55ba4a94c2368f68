// A semantic model, as describe_semantic_model gives it.

import { tools } from "./tools.js";

/** The whole description. That of a large model comes in pages, which are joined here. */
export async function describeModel({ database, namespace, name }) {
  const fetchPage = (page) =>
    tools.call("describe_semantic_model", { database, namespace, model: name, page });
  const first = await fetchPage(1);
  const rest = Array.from({ length: (first.page?.of ?? 1) - 1 }, (_, index) => fetchPage(index + 2));
  const pages = [first, ...(await Promise.all(rest))];
  const all = (part) => pages.flatMap((page) => page.models[0]?.[part] ?? []);
  const reach = pages.flatMap((page) => Object.entries(page.queryable.dimensions));
  return {
    ...first.models[0],
    metrics: all("metrics"),
    relationships: byName(all("relationships")).map(([relationship]) => relationship),
    datasets: byName(all("datasets")).map((parts) => ({
      ...parts[0],
      fields: parts.flatMap((part) => part.fields),
    })),
    dimensions: reach.flatMap(([home, dimensions]) => dimensions.flatMap((each) => ways(home, each))),
    problems: [...new Set(pages.flatMap((page) => page.queryable.problems))],
  };
}

/** The dimensions that every one of these metrics reaches, as far as the description tells. */
export function dimensionsFor(model, metricNames) {
  const homes = model.metrics.filter(({ name }) => metricNames.includes(name)).map(({ dataset }) => dataset);
  const reaching = Map.groupBy(model.dimensions, ({ field }) => field);
  const offered = model.dimensions
    .filter(({ home }) => homes.length === 0 || homes.includes(home) || homes.includes(null))
    .filter(({ field }) =>
      homes.every((home) => !home || reaching.get(field).some((way) => way.home === home)),
    )
    .map(({ field, via }) => ({ field, via }));
  return [...new Map(offered.map((dimension) => [JSON.stringify(dimension), dimension])).values()];
}

/** The description of `DATASET.field`. */
export function fieldOf(model, name) {
  const dataset = model.datasets.find((each) => name.startsWith(`${each.name}.`));
  return dataset?.fields.find((field) => name === `${dataset.name}.${field.name}`);
}

function byName(items) {
  return [...Map.groupBy(items, ({ name }) => name).values()];
}

/** A field with several join paths is a dimension for each. */
function ways(home, reach) {
  const field = reach.field ?? reach;
  return reach.ambiguous ? reach.via.map((via) => ({ home, field, via })) : [{ home, field }];
}
