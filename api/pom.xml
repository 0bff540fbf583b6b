<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.verbena</groupId>
    <artifactId>verbena-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>verbena-api</artifactId>
  <description>What programs import</description>

  <properties>
    <!-- Error Prone does not know Javadoc's @hidden. -->
    <errorprone.options>-Xep:InvalidBlockTag:OFF</errorprone.options>
    <module.internal>false</module.internal>
  </properties>
</project>
