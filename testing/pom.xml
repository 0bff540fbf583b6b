<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.verbena</groupId>
    <artifactId>verbena-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>verbena-testing</artifactId>
  <description>A JUnit extension that runs a test on several ranks</description>

  <properties>
    <module.internal>false</module.internal>
  </properties>

  <dependencies>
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
      <artifactId>verbena-launcher</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Users choose their JUnit, and their test runner brings the launcher that fits it. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <version>${junit.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <version>${junit.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-mpiio</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-core</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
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
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-verbs-backend</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-ucx-backend</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-mpj</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The extension's deadlocks come first: the suite may leave threads that could wake them. -->
          <runOrder>reversealphabetical</runOrder>
          <!-- Reports name each case, instead of numbering it. -->
          <statelessTestsetReporter implementation="org.apache.maven.plugin.surefire.extensions.junit5.JUnit5Xml30StatelessReporter">
            <usePhrasedTestCaseMethodName>true</usePhrasedTestCaseMethodName>
          </statelessTestsetReporter>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
