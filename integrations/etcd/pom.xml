<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.firnid</groupId>
    <artifactId>firnid-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>firnid-etcd</artifactId>
  <description>Machine IDs leased from etcd</description>

  <properties>
    <!-- The module finds libraries at run time; module-info.java says why. -->
    <module.reads>--add-reads=io.firnid.etcd=ALL-UNNAMED</module.reads>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.firnid</groupId>
      <artifactId>firnid-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- 0.8.6 needs Netty 4.2, and Spring Boot 3 holds Netty at 4.1. -->
    <dependency>
      <groupId>io.etcd</groupId>
      <artifactId>jetcd-core</artifactId>
      <version>0.8.5</version>
    </dependency>
    <dependency>
      <groupId>io.firnid</groupId>
      <artifactId>firnid-store-contract</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>${slf4j.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
