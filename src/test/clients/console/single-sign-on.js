import assert from "node:assert/strict";

export default async function ({ page, press, see, arriveAt }, { name, password }) {
  await page.goto("/?state=forged&code=forged");
  await see("That sign-in was not started in this tab.");

  await page.goto("/#/teams");
  await press("Continue");
  await page.locator("#username").fill(name);
  await page.locator("#password").fill(password);
  await page.keyboard.press("Enter");
  await arriveAt("Teams");
  await see(name, "table");
  assert.match(page.url(), /\d\/#\/teams$/);
  assert.equal(await page.evaluate(() => sessionStorage.length + localStorage.length), 0);
}
