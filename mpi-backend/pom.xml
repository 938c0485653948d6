<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>collbench</groupId>
    <artifactId>collbench</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>mpi-backend</artifactId>
  <dependencies>
    <dependency>
      <groupId>collbench</groupId>
      <artifactId>core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
