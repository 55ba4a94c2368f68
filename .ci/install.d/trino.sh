#!/bin/sh
# Trino with its Iceberg connector alone, for TrinoIT.
set -eu
[ -d /opt/weir-trino/plugin/iceberg ] && exit 0
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mvn -B -q dependency:copy -Dartifact=io.trino:trino-server:476:tar.gz -DoutputDirectory="$work"
# The plugins' jars are hard links to each other, so the archive cannot be unpacked in part.
tar -xzf "$work/trino-server-476.tar.gz" -C "$work" --strip-components=1
rm -rf /opt/weir-trino
mkdir -p /opt/weir-trino/plugin
mv "$work/lib" /opt/weir-trino/
mv "$work/plugin/iceberg" /opt/weir-trino/plugin/
