// A reader's visit. `hostile` is markup, which stands in names and cells.
import assert from "node:assert/strict";

export default async function (visitor, { key, hostile }) {
  await visitor.signIn(key);
  for (const part of [browse, ask, runDataset, mapGrid, watchCalls]) {
    await part(visitor, hostile);
  }
}

async function browse({ page, role, open, see, seeRows, arriveAt }, hostile) {
  await role("link", "stores table").click();
  await seeRows([
    ["1", hostile, "north", "9007199254740993"],
    ["2", "Breda", "south", "null"],
    ["3", "Emmen", "north", "1"],
  ]);
  await role("columnheader", hostile).waitFor();
  await role("tab", "Snapshots").click();
  await role("link", "Preview").last().click();
  await seeRows([
    ["1", "Assen", "north"],
    ["2", "Breda", "south"],
    ["3", "Emmen", "north"],
    ["4", "Sneek", "north"],
  ]);

  await open("Data");
  await role("link", "trade model").click();
  await arriveAt("trade");
  await see(hostile);
  await role("img", "Many SALE to one STORE.").waitFor();

  await page.goto(`/#/table?database=${encodeURIComponent(hostile)}&namespace=a&name=b`);
  await see("Not found", "[role=alert]");
}

async function ask({ page, role, field, press, open, see, seeRows, exportCsv }, hostile) {
  await open("Ask");
  await seeRows([["310"]]);
  await field("Add a dimension").selectOption({ label: "STORE.town" });
  await field("Order").selectOption({ label: "Largest revenue first" });
  await seeRows([
    ["null", "160"],
    ["Emmen", "80"],
    ["Breda", "40"],
    [hostile, "30"],
  ]);
  await see("<img", ".weir-chart");

  await field("Add a filter").selectOption({ label: "SALE.channel" });
  await field("Comparison of").selectOption({ label: "is one of" });
  await field("Value 1").fill("shop");
  await field("Value 2").fill("phone");
  await page.keyboard.press("Enter");
  await seeRows([
    ["Emmen", "80"],
    [hostile, "20"],
  ]);
  await page.reload();
  await seeRows([
    ["Emmen", "80"],
    [hostile, "20"],
  ]);
  assert.deepEqual(await exportCsv(), ["STORE.town,revenue", "Emmen,80", `${hostile},20`]);
  await role("tab", "SQL").click();
  await see('sum("SALE"."amount")');

  await role("checkbox", "hits hits").check();
  await page.getByRole("alert").waitFor();
}

async function runDataset({ page, role, field, press, open, see, seeRows, exportCsv }, hostile) {
  await open("Datasets");
  await seeRows([
    ["Rye", "1"],
    ["Rye", "2"],
  ]);
  await field("Kind").selectOption("Cake");
  await role("checkbox", hostile).check();
  assert.equal(await role("checkbox", "Rye").count(), 0);
  await seeRows([
    [hostile, "1"],
    [hostile, "2"],
  ]);

  await field("How many").fill("101");
  await page.keyboard.press("Tab");
  await see("Rows 1 to 100 of 101.");
  await press("Next");
  await seeRows([[hostile, "101"]]);
  assert.equal((await exportCsv()).length, 102);
}

async function mapGrid({ page, field, open, see, seeRows, exportCsv }, hostile) {
  await open("Grids");
  await page.getByRole("img", { name: /4 values of value \(cm\).*Lowest: 10.*Highest: 50/ }).waitFor();
  await field("Polygons").selectOption("plots.geojson");
  await field("Cells that count").selectOption("Centroid");
  await field("Statistic").selectOption("Sum");
  await seeRows([
    [hostile, "30.0"],
    ["south", "80.0"],
  ]);
  await page.locator(".chart-area").nth(1).waitFor();
  await page.locator(".chart-outline").first().waitFor({ state: "attached" });
  assert.equal((await exportCsv()).length, 3);
}

async function watchCalls({ page, row, open, see }, hostile) {
  await open("Calls");
  assert.equal(await page.locator("tbody tr").count(), 1);
  await row(hostile).getByText("not found").waitFor();
  await open("Shares");
  await see("Nothing in this database is shared.");
  await open("Teams");
  await row("default").getByText("reader").waitFor();
  assert.equal(await page.locator("main button").count(), 0);
}
