<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.verbena</groupId>
    <artifactId>verbena-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>verbena-tcp-fallback</artifactId>
  <description>The TCP transport</description>

  <dependencies>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-spi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.verbena</groupId>
      <artifactId>verbena-linux</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- So little that believing a length from the wire fails the tests. -->
          <argLine>--enable-native-access=ALL-UNNAMED -Xmx64m -XX:MaxDirectMemorySize=64m</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
