#!/usr/bin/env bash
# Maven, and a JDK 25 where the build's toolchain search and the launcher both look.
set -euo pipefail

if ! command -v mvn >/dev/null; then
  apt-get update -qq
  apt-get install -y -qq maven
fi

if ! grep -qsE '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' /usr/lib/jvm/*/release "${JAVA_HOME:-/nonexistent}/release"; then
  micromamba create -q -y -p /opt/weir-ci/jdk -c conda-forge 'openjdk=25'
  mkdir -p /usr/lib/jvm
  ln -sfn /opt/weir-ci/jdk/lib/jvm /usr/lib/jvm/openjdk-25
fi
