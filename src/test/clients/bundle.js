// Does with an .mcpb what a desktop host does, through the official library, and prints one answer.
//
//   node bundle.js BUNDLE FOLDER WORKSPACE
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const [bundle, extensionPath, workspace] = process.argv.slice(2);
const mcpb = (...words) => execFileSync('node_modules/.bin/mcpb', words, { stdio: ['ignore', 2, 2] });
mcpb('unpack', bundle, extensionPath);
mcpb('validate', `${extensionPath}/manifest.json`);
// Not every host keeps the files' modes.
execFileSync('find', [extensionPath, '-type', 'f', '-exec', 'chmod', '644', '{}', '+']);

const manifest = JSON.parse(readFileSync(`${extensionPath}/manifest.json`));
const configure = (userConfig) => getMcpConfigForManifest({ manifest, extensionPath, systemDirs: {}, userConfig, pathSeparator: '/' });
const { command, args } = await configure({ workspace });
const client = new Client({ name: 'desktop', version: '1' });
await client.connect(new StdioClientTransport({ command, args, env: { PATH: '' }, cwd: '/' }));
const ask = async (name, input) => (await client.callTool({ name, arguments: input })).structuredContent;
console.log(JSON.stringify({
  needsFolder: (await configure({})) === undefined,
  databases: await ask('list_databases', {}),
  sum: await ask('run_sql', { sql: 'SELECT 6 * 7 AS n' }),
}));
await client.close();
