// What is in the databases that the caller can read.

import { tools } from "./tools.js";

/** The caller's teams, and their own and shared databases in one list, each with its `owner`. */
export async function listDatabases() {
  const { teams, databases, sharedDatabases } = await tools.call("list_databases");
  const owned = databases.map((database) => {
    const { name, role } = teams.find((team) => team.id === database.team);
    return { ...database, owner: name, role };
  });
  const shared = sharedDatabases.map((database) => ({ ...database, owner: database.ownerTeamName }));
  return { teams, databases: [...owned, ...shared] };
}

export async function listNamespaces(database, namespace = []) {
  return (await tools.call("list_namespaces", { database, namespace })).namespaces;
}

/** The models, tables and views in one namespace, each with its `kind`. */
export async function listObjects(database, namespace) {
  const place = { database, namespace };
  const [{ semanticModels = [] }, { tables, views }] = await Promise.all([
    tools.has("list_semantic_models") ? tools.call("list_semantic_models", place) : {},
    tools.call("list_tables", place),
  ]);
  const as = (kind, objects) => objects.map(({ name }) => ({ kind, ...place, name }));
  return [...as("model", semanticModels), ...as("table", tables), ...as("view", views)];
}

/** Those of every namespace of a database. */
export async function allObjects(database, parent = []) {
  const found = await Promise.all(
    (await listNamespaces(database, parent)).flatMap((namespace) => [
      listObjects(database, namespace),
      allObjects(database, namespace),
    ]),
  );
  return found.flat();
}
