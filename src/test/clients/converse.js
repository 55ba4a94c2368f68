// Holds one conversation through an official TypeScript client, and prints what it saw as JSON.
// Usage: node converse.js (v1 | v2 | v2-auto) (weir | probes) (URL KEY | COMMAND...)
const [library, script, ...target] = process.argv.slice(2);

const isV1 = library === 'v1';
const { Client, StdioClientTransport, StreamableHTTPClientTransport } = isV1
  ? {
      ...(await import('@modelcontextprotocol/sdk/client/index.js')),
      ...(await import('@modelcontextprotocol/sdk/client/stdio.js')),
      ...(await import('@modelcontextprotocol/sdk/client/streamableHttp.js')),
    }
  : { ...(await import('@modelcontextprotocol/client')), ...(await import('@modelcontextprotocol/client/stdio')) };

const transport = target[0].startsWith('http://')
  ? new StreamableHTTPClientTransport(new URL(target[0]), {
      requestInit: { headers: { Authorization: `Bearer ${target[1]}` } },
    })
  : new StdioClientTransport({ command: target[0], args: target.slice(1) });
const client = new Client({ name: 'test', version: '1' }, library === 'v2-auto' ? { versionNegotiation: { mode: 'auto' } } : {});

const call = (name, args, options) =>
  isV1 ? client.callTool({ name, arguments: args }, undefined, options) : client.callTool({ name, arguments: args }, options);

const scripts = {
  async weir() {
    const { tools } = await client.listTools();
    const first = await call('run_sql', { sql: 'SELECT 9007199254740993 AS big' });
    const second = await call('run_sql', { sql: `SELECT big + 2 AS big FROM ${first.structuredContent.table_handle}` });
    return {
      instructions: client.getInstructions(),
      tools: tools.map((tool) => tool.name),
      answer: second.structuredContent,
      refusal: await call('run_sql', { query: 'SELECT 1' }),
    };
  },

  async probes() {
    const progress = [];
    await call('steer', { name: 'watched', fraction: 0.25 });
    const onprogress = (update) => {
      // Between the steps, progress only creeps.
      if (!Number.isInteger(update.progress)) return;
      progress.push(update.progress);
      call('steer', { name: 'watched', fraction: progress.length / 2 }).catch(() => {});
    };
    await call('hold', { name: 'watched' }, { onprogress });

    const abort = new AbortController();
    const doomed = call('hold', { name: 'doomed' }, { signal: abort.signal }).catch(() => {});
    await call('await', { name: 'doomed started' });
    abort.abort();
    await doomed;
    return { progress, cancelled: (await call('await', { name: 'doomed interrupted' })).structuredContent.name };
  },
};

await client.connect(transport);
const seen = { version: client.getNegotiatedProtocolVersion?.(), ...(await scripts[script]()) };
await client.close();
console.log(JSON.stringify(seen));
