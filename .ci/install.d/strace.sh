#!/bin/sh
# strace, with which CrashIT follows Weir's writes and times its kills.
set -eu
command -v strace >/dev/null && exit 0
apt-get update -q
DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends strace
