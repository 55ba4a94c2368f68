#!/bin/sh
# Chromium, in which the console and the charts are tested. Its driver, playwright-core, comes with
# the packages of src/test/clients: see mcp-clients.sh.
set -eu
[ -x /usr/bin/chromium ] && exit 0
apt-get update -q
DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends chromium fonts-dejavu-core
