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
          <execution>
            <id>nccl-tuner-plugin</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${scripts}/build-native</executable>
              <arguments>
                <argument>${project.build.outputDirectory}</argument>
                <argument>nccl-tuner-collbench</argument>
                <argument>src/main/c/tuner.c</argument>
                <!-- NCCL closes it with its last communicator. It would then read the file, and warn, anew. -->
                <argument>-Wl,-z,nodelete</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!--
      Breaks the bus factors and the validation on purpose; target/pit-reports lists the changes that no test noticed.
      mvn -Pmutation -pl core test-compile pitest:mutationCoverage
    -->
    <profile>
      <id>mutation</id>
      <dependencies>
        <!-- PIT's plugin would pick a launcher by the numbering of JUnit 5. -->
        <dependency>
          <groupId>org.junit.platform</groupId>
          <artifactId>junit-platform-launcher</artifactId>
          <version>6.1.3</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.22.0</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <configuration>
              <targetClasses>collbench.core.collective.*,collbench.core.data.*,collbench.core.host.HostMemory</targetClasses>
              <targetTests>collbench.core.collective.*,collbench.core.data.*,collbench.core.host.HostMemoryTest</targetTests>
              <!-- What HostMemory asks of the machine has no fixed answer. -->
              <excludedMethods>device,largestMessageBytes,usableBytes,freeBytes,availableOnHostBytes,*procField*,*allocate*,*reducer*,onHost</excludedMethods>
              <jvmArgs>--enable-native-access=ALL-UNNAMED,-XX:+UseSerialGC,-XX:TieredStopAtLevel=1,-Xmx256m</jvmArgs>
              <timeoutConstant>1500</timeoutConstant>
              <outputFormats>HTML,CSV</outputFormats>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
