<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>collbench</groupId>
    <artifactId>collbench</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>core</artifactId>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>c-sums</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${scripts}/build-native</executable>
              <arguments>
                <argument>${project.build.outputDirectory}</argument>
                <argument>collbench_sum</argument>
                <argument>src/main/c/sum.c</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
