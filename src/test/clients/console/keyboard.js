// From the sign-in to a table's columns, without a pointer.
import assert from "node:assert/strict";

export default async function ({ page, see, seeRows, arriveAt }) {
  const { keyboard } = page;

  async function tabTo(name) {
    const focused = () =>
      page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    for (let stops = 0; (await focused()) !== name; stops++) {
      assert.ok(stops < 40, `Tab never reaches ${name}`);
      await keyboard.press("Tab");
    }
  }

  await page.goto("/");
  await page.locator("[name=name]:focus").waitFor();
  await keyboard.type("ada");
  await keyboard.press("Tab");
  await keyboard.type("wrong\n");
  await see("The user name or the password is wrong.");
  await keyboard.press("ControlOrMeta+A");
  await keyboard.type("open sesame\n");
  await arriveAt("Data");
  await see("sales");

  await tabTo("salestable");
  await keyboard.press("Enter");
  await seeRows([["Assen", "10"]]);
  await tabTo("Preview");
  await keyboard.press("ArrowRight");
  await see("string");

  const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
  const light = await background();
  await tabTo("Switch between light and dark");
  await keyboard.press("Enter");
  await page.reload();
  await arriveAt("sales");
  assert.notEqual(await background(), light);
}
