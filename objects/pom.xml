<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.verbena</groupId>
    <artifactId>verbena-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>verbena-objects</artifactId>
  <description>Objects as bytes</description>

  <properties>
    <!-- Ordinals go over the wire, cycles are found by identity, old collections travel too, and a
         switch on types is slow to start. -->
    <errorprone.options>-Xep:EnumOrdinal:OFF -Xep:ReferenceEquality:OFF -Xep:JdkObsolete:OFF -Xep:IfChainToSwitch:OFF</errorprone.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-api</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
