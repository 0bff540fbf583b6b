<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.verbena</groupId>
    <artifactId>verbena-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>verbena-bench-parts</artifactId>
  <description>JMH benchmarks of the library's parts. They are test sources, so none ships.</description>

  <properties>
    <jmh.version>1.37</jmh.version>
    <errorprone.options>-XepExcludedPaths:.*/generated-test-sources/.*</errorprone.options>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <!-- The in-memory device. It comes first, so that its provider is found before the real one. -->
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-verbs-backend</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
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
      <artifactId>verbena-verbs-backend</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <annotationProcessorPaths combine.children="append">
                <path>
                  <groupId>org.openjdk.jmh</groupId>
                  <artifactId>jmh-generator-annprocess</artifactId>
                  <version>${jmh.version}</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- JMH's generated classes are named like tests. -->
          <includes>
            <include>**/parts/*Test.java</include>
          </includes>
          <systemPropertyVariables>
            <jmh.ignoreLock>true</jmh.ignoreLock>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <!-- For the script beside this file. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>test-compile</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/classpath.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
