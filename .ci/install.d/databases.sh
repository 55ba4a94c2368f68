#!/bin/sh
# The PostgreSQL and MariaDB servers that the tests of datasets start on loopback.
set -eu
if ! ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || [ ! -x /usr/sbin/mariadbd ]; then
  apt-get update -q
  DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends \
    postgresql mariadb-server-core mariadb-client-core
fi
