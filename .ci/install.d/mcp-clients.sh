#!/bin/sh
# Node.js, and the official MCP clients that OfficialClientsIT drives.
set -eu
cd "$(dirname "$0")/../../src/test/clients"

# The clients need Node.js 20, and Debian 12 has 18.
if ! node -e 'process.exit(parseInt(process.versions.node) >= 20 ? 0 : 1)' 2>/dev/null; then
  [ -x /opt/weir-node/bin/node ] || micromamba create -y -q -p /opt/weir-node -c conda-forge 'nodejs=22'
  ln -sf /opt/weir-node/bin/node /opt/weir-node/bin/npm /usr/local/bin/
  hash -r
fi
[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --loglevel=error
