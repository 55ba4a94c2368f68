// An administrator's visit. What it changes is checked as an agent, at /mcp.
import assert from "node:assert/strict";

export default async function (
  { page, role, field, press, row, open, see, signIn, arriveAt },
  { key, hostile },
) {
  async function confirm(action) {
    const asking = await page.locator("dialog[open]").last().elementHandle();
    await press(action, page.locator("dialog[open]").last());
    await asking.waitForElementState("hidden");
  }

  async function takeSecret() {
    const secret = await role("dialog", "Copy this now").locator("pre").first().textContent();
    await confirm("Done");
    return secret;
  }

  async function agent(credential, name, given = {}) {
    const response = await page.request.post("/mcp", {
      headers: { Authorization: `Bearer ${credential}` },
      data: { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: given } },
    });
    return response.ok() ? (await response.json()).result.structuredContent : response.status();
  }

  await signIn(key);
  await open("Teams");
  await press("New team");
  await field("Name").fill("default");
  await field("Description").fill(hostile);
  await press("Create team");
  await see("There is a team 'default' already.");
  await field("Name").fill("finance");
  await confirm("Create team");
  await see(hostile);
  await press("Add user");
  await field("Name").fill("bram");
  await page.locator("[name=team]").selectOption("finance");
  await confirm("Add with a key");
  const brams = await takeSecret();
  await press("Roles", row("bram"));
  await page.locator("dialog[open]").last().getByLabel("finance").selectOption("writer");
  await confirm("Save");
  await see("finance: writer");

  await open("Shares");
  await press("New share");
  await field("Name").fill("for-finance");
  await field("retail.trade").check();
  await field("Only the models").check();
  await field("STORE.region").check();
  await confirm("Create share");
  await see("metrics only");
  await press("Edit", row("for-finance"));
  await field("STORE.town").check();
  await confirm("Save");
  const [{ id: database }] = (await agent(brams, "list_databases")).sharedDatabases;
  const { queryable } = await agent(brams, "describe_semantic_model", {
    database,
    namespace: ["retail"],
    model: "trade",
  });
  assert.deepEqual(queryable.dimensions.STORE, ["STORE.town", "STORE.region"]);
  await press("End", row("for-finance"));
  await confirm("End share");
  assert.deepEqual((await agent(brams, "list_databases")).sharedDatabases, []);

  await see("Nothing in this database is shared.");
  await press("New share");
  await field("Name").fill("auditor");
  await page.locator("[name=team]").selectOption("");
  await field("retail.sales").check();
  await confirm("Create share");
  assert.match(await takeSecret(), /^svc-/);
  await press("New secret");
  await confirm("Replace secret");
  assert.match(await takeSecret(), /^svc-/);

  await open("Calls");
  await agent(brams, "list_received_shares");
  await row("list_received_shares").getByText("bram").waitFor();

  await open("Keys");
  await press("New key");
  await field("What is it for?").fill(hostile);
  await confirm("Create key");
  const made = await takeSecret();
  assert.equal((await agent(made, "list_databases")).databases.length, 1);
  await press("Remove", row(hostile));
  await confirm("Remove key");
  assert.equal(await agent(made, "list_databases"), 401);

  await row(hostile).waitFor({ state: "detached" });
  await press("Remove", row(`…${key.slice(-4)}`).last());
  await confirm("Remove key");
  await arriveAt("Sign in");
  await see("Your session has ended.");
}
