<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: whoever imports this would inherit the parent's managed versions too. -->
  <groupId>io.firnid</groupId>
  <artifactId>firnid-bom</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>One version for all of Firnid's artifacts</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.firnid</groupId>
        <artifactId>firnid-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.firnid</groupId>
        <artifactId>firnid-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.firnid</groupId>
        <artifactId>firnid-hibernate</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.firnid</groupId>
        <artifactId>firnid-migrations</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.firnid</groupId>
        <artifactId>firnid-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.firnid</groupId>
        <artifactId>firnid-micrometer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.firnid</groupId>
        <artifactId>firnid-mybatis</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.firnid</groupId>
        <artifactId>firnid-zookeeper</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.firnid</groupId>
        <artifactId>firnid-etcd</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.firnid</groupId>
        <artifactId>firnid-liquibase</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- Lets "spotless:apply" run from the root. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
