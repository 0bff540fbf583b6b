<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.verbena</groupId>
    <artifactId>verbena-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>verbena-core</artifactId>
  <description>Matching, protocols, packing, windows and progress</description>

  <properties>
    <!-- The engine compares queues and threads by identity, and yields on purpose. -->
    <errorprone.options>-XepDisableWarningsInGeneratedCode -Xep:ReferenceEquality:OFF -Xep:ThreadPriorityCheck:OFF</errorprone.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-stalls</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-spi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-collectives</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-objects</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-memreg</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
      <version>${agrona.version}</version>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-shm-backend</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-tcp-fallback</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Loops that exist once for each primitive type are expanded from templates. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>expand-templates</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>java</executable>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>src/build/java/ExpandTemplates.java</argument>
                <argument>src/main/templates</argument>
                <argument>${project.build.directory}/generated-sources/templates</argument>
              </arguments>
              <sourceRoot>${project.build.directory}/generated-sources/templates</sourceRoot>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
