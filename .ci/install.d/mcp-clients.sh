#!/bin/sh
# Node.js, the official MCP clients that OfficialClientsIT drives, and the suite of ConformanceIT.
set -eu
cd "$(dirname "$0")/../../src/test/clients"

# The suite needs Node.js 22. The clients make do with 20, but Debian 12 has 18.
[ -x /opt/weir-node/bin/node ] || micromamba create -y -q -p /opt/weir-node -c conda-forge 'nodejs=22.22'
if ! node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)' 2>/dev/null; then
  ln -sf /opt/weir-node/bin/node /opt/weir-node/bin/npm /usr/local/bin/
  hash -r
fi
[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --loglevel=error
