import assert from "node:assert/strict";

export default async function ({ page, field, press, see, open, arriveAt }, { link }) {
  async function accept(name) {
    await page.goto(link);
    await field("Your name").fill(name);
    await field("A password").fill("open sesame");
    await press("Create account");
  }

  await accept("ada");
  await arriveAt("Data");
  await see("weir load sales.csv");
  assert.doesNotMatch(page.url(), /invitation/);
  assert.equal(await page.evaluate(() => document.cookie), "");

  for (const [section, advice] of Object.entries({
    Ask: "There is no model yet",
    Grids: "--allow-path",
    Calls: "No agent has called yet",
    Shares: "There is nothing to share yet",
    Keys: "There are no keys yet",
  })) {
    await open(section);
    await see(advice);
  }

  await press("Sign out");
  await arriveAt("Sign in");
  await accept("eve");
  await see("This link has been used");
}
