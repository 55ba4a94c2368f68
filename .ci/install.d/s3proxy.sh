#!/bin/sh
# S3Proxy, from which S3GridsIT reads.
set -eu
[ -f /opt/weir-s3proxy/s3proxy.jar ] && exit 0
cd "$(dirname "$0")/../.."
mvn -B -q dependency:copy -Dartifact=org.gaul:s3proxy:4.1.0:jar:jar-with-dependencies -DoutputDirectory=/opt/weir-s3proxy
mv /opt/weir-s3proxy/s3proxy-4.1.0-jar-with-dependencies.jar /opt/weir-s3proxy/s3proxy.jar
