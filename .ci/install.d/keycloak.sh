#!/bin/sh
# Keycloak, at which the tests of sign-in get their tokens, and nginx, their TLS proxy.
set -eu
if [ ! -x /usr/sbin/nginx ] || ! command -v openssl >/dev/null; then
  apt-get update -q
  DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends nginx-light openssl
fi

version=26.7.3
home=/opt/weir-keycloak
[ -f "$home/built-$version" ] && exit 0
cd "$(dirname "$0")/../.."
rm -rf "$home"
mvn -B -q dependency:copy -Dartifact="org.keycloak:keycloak-quarkus-dist:$version:tar.gz" -DoutputDirectory="$home"
tar -xzf "$home"/*.tar.gz -C "$home" --strip-components=1
rm "$home"/*.tar.gz
# Built once, with its database in memory, so that each test run starts sooner and shares nothing.
"$home/bin/kc.sh" build --db=dev-mem
touch "$home/built-$version"
