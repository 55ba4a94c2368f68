// Plays one scenario of this folder against a running console, and fails on anything that a page should never do.
//
//   node console/play.js SCENARIO URL GIVEN_AS_JSON
import assert from "node:assert/strict";
import { launch } from "../browser.js";
import { visitor } from "./visitor.js";

const [scenario, base, json] = process.argv.slice(2);
const given = JSON.parse(json);
const allowed = [base, given.issuer].filter(Boolean).map((url) => new URL(url).origin);
const problems = [];

const browser = await launch();
const page = await browser.newPage({ baseURL: base });
page.setDefaultTimeout(60_000);
page.on("pageerror", (error) => problems.push(error.stack));
page.on("dialog", (dialog) => problems.push(`alert: ${dialog.message()}`) && dialog.dismiss());
page.on(
  "request",
  (request) => allowed.includes(new URL(request.url()).origin) || problems.push(request.url()),
);
page.on(
  "console",
  (message) => /Content Security|Trusted/.test(message.text()) && problems.push(message.text()),
);
try {
  await (await import(`./${scenario}.js`)).default(visitor(page), given);
  assert.deepEqual(problems, []);
} catch (error) {
  console.error(problems, await page.locator("body").innerText());
  throw error;
} finally {
  await browser.close();
}
