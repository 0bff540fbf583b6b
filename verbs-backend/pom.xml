<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.verbena</groupId>
    <artifactId>verbena-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>verbena-verbs-backend</artifactId>
  <description>The transport over libibverbs</description>

  <properties>
    <jmh.version>1.37</jmh.version>
    <errorprone.options>-XepExcludedPaths:.*/generated-test-sources/.*</errorprone.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-spi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-memreg</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-linux</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-core</artifactId>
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
    </plugins>
  </build>

  <profiles>
    <!-- Times the library's own share of a small message. -->
    <profile>
      <id>jmh</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>java</executable>
                  <classpathScope>test</classpathScope>
                  <commandlineArgs>--sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED -classpath %classpath org.openjdk.jmh.Main -foe true</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
