#!/bin/sh
# SeaweedFS: an S3 server with STS that enforces session policies.
set -eu
[ -x /opt/weir-seaweedfs/bin/weed ] ||
  micromamba create -y -q -p /opt/weir-seaweedfs -c conda-forge 'seaweedfs=4.18'
