<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>bare</artifactId>
  <version>1</version>
  <description>Depends on one Firnid artifact, to show what comes with it</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.firnid</groupId>
        <artifactId>firnid-bom</artifactId>
        <version>${library.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>io.firnid</groupId>
      <artifactId>${library.name}</artifactId>
    </dependency>
  </dependencies>
</project>
