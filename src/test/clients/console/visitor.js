// What a person does on a page, in the words that they see.
import assert from "node:assert/strict";

export function visitor(page) {
  const role = (kind, name, within = page) => within.getByRole(kind, { name, exact: true });

  /** Waits until nothing loads, and checks what holds for every page. */
  async function settle() {
    await page.waitForFunction(() => !document.querySelector("[aria-busy]"));
    assert.equal(
      await page.locator("main img:not(.brand img), main script").count(),
      0,
      "data became markup",
    );
    await page.setViewportSize({ width: 360, height: 800 });
    await page.waitForFunction(() => document.documentElement.scrollWidth <= innerWidth);
    await page.setViewportSize({ width: 1280, height: 800 });
  }

  async function arriveAt(title) {
    await page.getByRole("heading", { level: 1, name: title, exact: true }).waitFor();
    await settle();
  }

  const press = (name, within) => role("button", name, within).click();

  return {
    page,
    role,
    press,
    settle,
    arriveAt,
    field: (label) => page.getByLabel(label).filter({ visible: true }).first(),
    row: (text) => page.getByRole("row").filter({ hasText: text }),
    see: (text, within = "body") =>
      page.locator(within).getByText(text).filter({ visible: true }).first().waitFor(),

    async open(section) {
      await role("link", section, page.getByRole("navigation")).click();
      await arriveAt(section);
    },

    async signIn(key) {
      await page.goto("/");
      await role("tab", "Key").click();
      await page.locator("[name=key]").fill(key);
      await press("Sign in");
      await arriveAt("Data");
    },

    /** Waits for the answer's table to hold just these rows. */
    async seeRows(rows) {
      await page.waitForFunction((wanted) => {
        const shown = [...document.querySelectorAll(".rows tbody tr")].map((row) =>
          [...row.cells].map((cell) => cell.textContent),
        );
        return JSON.stringify(shown) === wanted;
      }, JSON.stringify(rows));
      await settle();
    },

    /** The lines of the file that the last export button gives. */
    async exportCsv() {
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        role("button", "CSV").last().click(),
      ]);
      return (await (await download.createReadStream()).toArray()).join("").trim().split(/\r?\n/);
    },
  };
}
