// One table or view.

import { h } from "../core/dom.js";
import { count, grouped, moment, size } from "../core/format.js";
import { address, objectIn } from "../core/route.js";
import { tools } from "../core/tools.js";
import { exportButtons } from "../parts/export.js";
import { badge, card, facts, heading, snippet, trail } from "../parts/layout.js";
import { empty, loaded } from "../parts/states.js";
import { actionColumn, rowsTable, table } from "../parts/table.js";
import { tabs } from "../parts/tabs.js";

export async function tablePage(query) {
  const object = objectIn(query);
  const place = { database: object.database, namespace: object.namespace, table: object.name };
  const described = await tools.call("describe_table", place);
  const chosen = query.get("snapshot") ?? undefined;
  const snapshot = described.snapshots.find(({ id }) => id === (chosen ?? described.currentSnapshotId));
  const totals = snapshot?.summary ?? {};
  return [
    trail(object, "table"),
    heading(object.name, described.properties.comment),
    chosen &&
      h(
        "p.notice",
        h(
          "span",
          `This is the table as it stood at snapshot ${chosen}. `,
          h("a", { href: address("table", object) }, "Show it as it is now"),
        ),
      ),
    facts({
      "Rows stored": totals["total-records"] && grouped(totals["total-records"]),
      Columns: described.columns.length,
      Size: totals["total-files-size"] && size(Number(totals["total-files-size"])),
      Written: snapshot && moment(snapshot.timestamp),
    }),
    tabs({
      Preview: () => loaded(() => preview(place, chosen)),
      Columns: () => columnsTable(described.columns),
      Snapshots: () => snapshotsTable(object, described),
    }),
  ];
}

export async function viewPage(query) {
  const object = objectIn(query);
  const view = await tools.call("describe_view", {
    database: object.database,
    namespace: object.namespace,
    view: object.name,
  });
  const current = view.versions.find(({ id }) => id === view.currentVersionId);
  return [
    trail(object, "view"),
    heading(object.name, "Other engines run this view. Weir keeps its definition."),
    current?.representations.map(({ dialect, sql }) =>
      card("SQL", h("div.padded", snippet(sql)), badge(dialect)),
    ),
    card("Columns", columnsTable(view.columns)),
  ];
}

async function preview(place, snapshot) {
  const limit = tools.argumentsOf("preview_rows").limit.maximum;
  const answer = await tools.call("preview_rows", { ...place, limit, snapshot_id: snapshot });
  if (answer.rows.length === 0) {
    return empty("This table has no rows");
  }
  const cut =
    (answer.columnsTruncated || answer.cellsTruncated) && " Long cells or further columns are left out.";
  return h(
    "div",
    rowsTable(
      answer.columns.map((label) => ({ label })),
      answer.rows,
    ),
    h(
      "footer",
      h("span", `The first ${count(answer.rows.length, "row")}, which are no sample.`, cut),
      exportButtons(answer.table_handle),
    ),
  );
}

function columnsTable(columns) {
  return table(
    [
      { title: "Name", cell: ({ name }) => h("strong", name) },
      {
        title: "Type",
        cell: ({ type }) => h("code", typeof type === "string" ? type : JSON.stringify(type)),
      },
      { title: "Nulls", cell: ({ required }) => (required ? "never" : "allowed") },
      { title: "Description", cell: ({ doc }) => doc },
    ],
    columns,
  );
}

function snapshotsTable(object, { snapshots, snapshotCount, currentSnapshotId }) {
  if (snapshots.length === 0) {
    return empty("Nothing has been written to this table");
  }
  const total = (title, key) => ({
    title,
    isNumeric: true,
    cell: ({ summary }) => grouped(summary[key] ?? ""),
  });
  return [
    table(
      [
        { title: "Written", cell: ({ timestamp }) => h("time", moment(timestamp)) },
        { title: "Snapshot", cell: ({ id }) => h("code", id) },
        { title: "Change", cell: ({ summary }) => summary.operation },
        total("Rows added", "added-records"),
        total("Rows stored", "total-records"),
        actionColumn(({ id }) =>
          id === currentSnapshotId
            ? badge("current", "good")
            : h("a", { href: address("table", { ...object, snapshot: id }) }, "Preview"),
        ),
      ],
      snapshots.toSorted((left, right) => right.timestamp - left.timestamp),
    ),
    snapshotCount > snapshots.length &&
      h("footer", `The newest ${snapshots.length} of ${grouped(snapshotCount)}.`),
  ];
}
