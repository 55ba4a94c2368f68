#!/bin/sh
# Spark with Iceberg's runtime and AWS bundle, for SparkIT, and the JDK 17 that it needs.
set -eu
home=/opt/weir-spark
mkdir -p $home
if [ ! -x $home/jdk/bin/java ]; then
  apt-get update -qq
  if apt-get install -y -qq openjdk-17-jdk-headless; then
    ln -sfn /usr/lib/jvm/java-17-openjdk-"$(dpkg --print-architecture)" $home/jdk
  else
    micromamba create -y -q -p $home/conda -c conda-forge 'openjdk=17'
    ln -sfn $home/conda/lib/jvm $home/jdk
  fi
fi
[ -d $home/jars ] && exit 0
cat >$home/pom.xml <<'POM'
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.weir</groupId>
  <artifactId>spark-for-tests</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.1.4</version>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-4.1_2.13</artifactId>
      <version>1.12.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-aws-bundle</artifactId>
      <version>1.12.0</version>
    </dependency>
  </dependencies>
</project>
POM
mvn -B -q -f $home/pom.xml dependency:copy-dependencies -DoutputDirectory=$home/partial
mv $home/partial $home/jars
