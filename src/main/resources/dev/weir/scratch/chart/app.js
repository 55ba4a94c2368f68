// The view's side of the MCP Apps protocol: JSON-RPC over postMessage. It follows chart.js in one module.

const stage = document.getElementById('chart');
const INITIALIZE = 1;

function send(message) {
  parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
}

function adopt({ theme, styles }) {
  const root = document.documentElement.style;
  if (theme) root.colorScheme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) root.setProperty(name, value);
}

function show(result) {
  const drawing = result._meta?.['dev.weir/whole'];
  if (drawing) draw(stage, drawing);
  else stage.textContent = result.structuredContent?.summary ?? result.content?.[0]?.text ?? '';
}

function begin(context) {
  adopt(context);
  send({ method: 'ui/notifications/initialized', params: {} });
  new ResizeObserver(() =>
    send({ method: 'ui/notifications/size-changed', params: { height: document.body.offsetHeight } }),
  ).observe(document.body);
}

addEventListener('message', ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== '2.0') return;
  switch (data.method) {
    case undefined:
      return data.id === INITIALIZE && begin(data.result?.hostContext ?? {});
    case 'ui/notifications/tool-result':
      return show(data.params);
    case 'ui/notifications/tool-cancelled':
      return stage.replaceChildren('The call was cancelled.');
    case 'ui/notifications/host-context-changed':
      return adopt(data.params);
    case 'ping':
    case 'ui/resource-teardown':
      return send({ id: data.id, result: {} });
    default:
      return data.id !== undefined && send({ id: data.id, error: { code: -32601, message: 'Method not found' } });
  }
});

send({
  id: INITIALIZE,
  method: 'ui/initialize',
  params: {
    appInfo: { name: 'Weir chart', version: '1' },
    appCapabilities: { availableDisplayModes: ['inline'] },
    protocolVersion: '2026-01-26',
  },
});
