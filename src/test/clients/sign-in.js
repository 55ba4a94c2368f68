// Signs in through an official TypeScript client, which knows only Weir's URL and the client's id.
// It prints the URL for the browser, waits for the callback, calls a tool, and prints what it saw.
// Usage: node sign-in.js (v1 | v2) URL TOOL
import { once } from 'node:events';
import { createServer } from 'node:http';

const [library, url, name] = process.argv.slice(2);
const isV1 = library === 'v1';
const { Client, StreamableHTTPClientTransport, UnauthorizedError } = isV1
  ? {
      ...(await import('@modelcontextprotocol/sdk/client/index.js')),
      ...(await import('@modelcontextprotocol/sdk/client/auth.js')),
      ...(await import('@modelcontextprotocol/sdk/client/streamableHttp.js')),
    }
  : await import('@modelcontextprotocol/client');

const listener = createServer((_, response) => response.end('Signed in.')).listen(0, '127.0.0.1');
await once(listener, 'listening');
const callback = once(listener, 'request');
const redirectUrl = `http://localhost:${listener.address().port}/callback`;

const kept = { client: { client_id: 'iceberg-mcp' }, browserVisits: 0 };
const authProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  redirectToAuthorization(authorization) {
    kept.browserVisits++;
    console.log(authorization.href);
  },
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
const newClient = () => new Client({ name: 'test', version: '1' }, isV1 ? {} : { versionNegotiation: { mode: 'auto' } });

const challenged = newTransport();
await newClient()
  .connect(challenged)
  .catch((error) => {
    if (!(error instanceof UnauthorizedError)) throw error;
  });
const [request] = await callback;
const answer = new URL(request.url, redirectUrl).searchParams;
await challenged.finishAuth(isV1 ? answer.get('code') : answer);

const client = newClient();
await client.connect(newTransport());
const result = await client.callTool({ name, arguments: {} });

// A token that no longer works must lead to a refresh, and not to the browser.
kept.tokens = { ...kept.tokens, access_token: 'spent' };
const afterRefresh = await client.callTool({ name, arguments: {} });

await client.close();
listener.close();
listener.closeAllConnections();
console.log(JSON.stringify({ result, afterRefresh, browserVisits: kept.browserVisits }));
