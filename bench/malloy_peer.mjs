// Answers Malloy queries, one JSON string a line, with the rows and the milliseconds they took.
// Usage: node malloy_peer.mjs PEER_FOLDER DATA_FOLDER MODEL_TEXT
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const [peers, data, source] = process.argv.slice(2);
const require = createRequire(`${peers}/`);
const { SingleConnectionRuntime } = require("@malloydata/malloy");
const { DuckDBConnection } = require("@malloydata/db-duckdb");

// Sandboxed, it downloads no extension.
const connection = new DuckDBConnection({ name: "duckdb", workingDirectory: data, securityPolicy: "sandboxed", threads: 2 });
const model = new SingleConnectionRuntime({ connection }).loadModel(source);

for await (const line of createInterface({ input: process.stdin })) {
  const start = performance.now();
  const rows = (await model.loadQuery(`run: ${JSON.parse(line)}`).run({ rowLimit: 200 })).data.toObject();
  const millis = performance.now() - start;
  console.log(JSON.stringify({ millis, last: rows.map((row) => Number(Object.values(row).at(-1))) }));
}
