<?xml version="1.0" encoding="UTF-8"?>
<!-- Packs the built jar, its libraries and the linked runtime. The dist profile of pom.xml runs it. -->
<project default="pack" basedir="..">
  <condition property="system" value="windows"><os family="windows"/></condition>
  <condition property="system" value="macos" else="linux"><os family="mac"/></condition>
  <condition property="platform" value="win32"><os family="windows"/></condition>
  <condition property="platform" value="darwin" else="linux"><os family="mac"/></condition>
  <condition property="processor" value="arm64" else="x64"><os arch="aarch64"/></condition>
  <property name="name" value="weir-${version}-${system}-${processor}"/>
  <property name="tree" location="${dist}/weir"/>
  <property name="programs" value="weir runtime/bin/* runtime/lib/jspawnhelper"/>

  <target name="assemble">
    <copy todir="${tree}">
      <fileset dir="." includes="weir README.md LICENSE NOTICE docs/** deploy/keycloak/**"/>
      <fileset dir="deploy" includes="weir.cmd"/>
    </copy>
    <fixcrlf file="${tree}/weir.cmd" eol="crlf"/>
    <chmod file="${tree}/weir" perm="755"/>
    <copy todir="${tree}/app"><fileset dir="${dist}" includes="weir.jar lib/*"/></copy>
    <!-- Tells the launcher whether its start-up caches are of this build. -->
    <tstamp><format property="now" pattern="yyyy-MM-dd'T'HH:mm:ss'Z'" timezone="UTC"/></tstamp>
    <echo file="${tree}/app/packed" message="${version} ${now}&#10;"/>
    <copy file="deploy/manifest.json" todir="${dist}">
      <filterset>
        <filter token="version" value="${version}"/>
        <filter token="platform" value="${platform}"/>
      </filterset>
    </copy>
  </target>

  <target name="pack" depends="assemble">
    <parallel>
      <tar destfile="${dist}/${name}.tar.gz" compression="gzip" longfile="posix">
        <tarfileset dir="${tree}" prefix="${name}" excludes="${programs}"/>
        <tarfileset dir="${tree}" prefix="${name}" includes="${programs}" filemode="755"/>
      </tar>
      <zip destfile="${dist}/${name}.mcpb" filesonly="true">
        <zipfileset file="${dist}/manifest.json"/>
        <zipfileset dir="${tree}" excludes="${programs}"/>
        <zipfileset dir="${tree}" includes="${programs}" filemode="755"/>
      </zip>
    </parallel>
  </target>
</project>
