#!/bin/sh
# Nessie, the outside catalog that AttachedCatalogIT attaches.
set -eu
[ -f /opt/weir-nessie/nessie-quarkus-0.99.0-runner.jar ] && exit 0
cd "$(dirname "$0")/../.."
mvn -B -q dependency:copy -Dartifact=org.projectnessie.nessie:nessie-quarkus:0.99.0:jar:runner -DoutputDirectory=/opt/weir-nessie
