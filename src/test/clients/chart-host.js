// A host of MCP Apps, built on the official AppBridge. Shows each chart that its argument asks for in Chromium, under
// the specification's default policy, and prints what was seen.
//
//   node chart-host.js '{"url", "key", "shots", "charts": {NAME: {"before": [[TOOL, ARGUMENTS]...], "arguments"}}}'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { getToolUiResourceUri, RESOURCE_MIME_TYPE } from '@modelcontextprotocol/ext-apps/app-bridge';
import { build } from 'esbuild';
import { launch } from './browser.js';

const POLICY = "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
  + "img-src 'self' data:; media-src 'self' data:; connect-src 'none'";
const { url, key, shots, charts } = JSON.parse(process.argv[2]);

const client = new Client({ name: 'chart-host', version: '1' });
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${key}` } } }));
const uri = getToolUiResourceUri((await client.listTools()).tools.find((tool) => tool.name === 'show_chart'));
const [app] = (await client.readResource({ uri })).contents;

const library = await build({
  stdin: { contents: "export * from '@modelcontextprotocol/ext-apps/app-bridge'", resolveDir: '.' },
  bundle: true,
  globalName: 'apps',
  write: false,
});

async function host({ html, input, result }) {
  const frame = document.querySelector('iframe');
  const bridge = new apps.AppBridge(null, { name: 'host', version: '1' }, {}, { hostContext: { theme: 'light' } });
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: input });
    await bridge.sendToolResult(result);
  };
  await bridge.connect(new apps.PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  window.bridge = bridge;
}

async function look(browser, name, { before, arguments: chosen, width = 720 }) {
  let handle;
  for (const [tool, input] of before) {
    const answer = await client.callTool({ name: tool, arguments: input });
    if (answer.isError) throw new Error(answer.content[0].text);
    handle = answer.structuredContent.table_handle;
  }
  const input = { name: handle, ...chosen };
  const result = await client.callTool({ name: 'show_chart', arguments: input });

  const page = await browser.newPage({ viewport: { width, height: 900 }, timezoneId: 'Pacific/Honolulu' });
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('request', (request) => problems.push(request.url()));
  await page.setContent('<body style="margin:0"><iframe sandbox="allow-scripts" style="display:block;border:0;width:100%"></iframe>');
  await page.addScriptTag({ content: library.outputFiles[0].text });
  const html = app.text.replace('<head>', `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
  await page.evaluate(host, { html, input, result });

  const view = page.frameLocator('iframe');
  await view.locator('#chart', { hasNotText: 'Drawing…' }).waitFor();
  await view.locator('body').evaluate(async (body) => {
    while (innerHeight !== body.offsetHeight) await new Promise(requestAnimationFrame);
  });
  const seen = { problems, toModel: JSON.stringify([result.content, result.structuredContent]).length, inks: [] };
  for (const theme of ['light', 'dark']) {
    await page.evaluate((scheme) => {
      document.documentElement.style.colorScheme = scheme;
      bridge.setHostContext({ theme: scheme });
    }, theme);
    await view.locator(`html[style*="${theme}"]`).waitFor();
    seen.inks.push(await view.locator('#chart').evaluate((chart) => getComputedStyle(chart).color));
    await view.locator('body').evaluate(() => new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(painted))));
    await page.locator('iframe').screenshot({ path: `${shots}/${name}-${theme}.png` });
  }
  seen.text = await view.locator('#chart').textContent();
  seen.bars = await view.locator('.chart-bar').evaluateAll((bars) => bars.map((bar) => bar.getBBox().width));
  seen.strokes = await view.locator('.chart-line').evaluateAll((lines) => lines.map((line) => line.getAttribute('d').split('M').length - 1));
  seen.areas = await view.locator('.chart-area').count();
  if (!result.isError) {
    await view.locator('.chart-plot').press('ArrowRight');
    seen.tip = await view.locator('.chart-tip').textContent();
  }
  seen.modes = await page.evaluate(() => bridge.getAppCapabilities().availableDisplayModes);
  await page.evaluate(() => bridge.teardownResource({}));
  await page.close();
  return seen;
}

const browser = await launch();
try {
  const seen = { isApp: app.mimeType === RESOURCE_MIME_TYPE };
  for (const [name, chart] of Object.entries(charts)) seen[name] = await look(browser, name, chart);
  console.log(JSON.stringify(seen));
} finally {
  await browser.close();
  await client.close();
}
