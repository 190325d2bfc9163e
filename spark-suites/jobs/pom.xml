<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.cistern</groupId>
    <artifactId>cistern-spark-suites</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>cistern-spark-jobs</artifactId>
  <description>Jobs that are compiled once and run on each version of Spark.</description>

  <properties>
    <suite.tags>none()</suite.tags>
    <suite.skipOldest>false</suite.skipOldest>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.binary.version}</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <groups>${suite.tags}</groups>
          <!-- Each run brings its own Spark, in place of the provided one. -->
          <classpathDependencyScopeExclude>compile</classpathDependencyScopeExclude>
        </configuration>
        <executions>
          <execution>
            <id>default</id>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <reportNameSuffix>${suite.spark}_${suite.scala}</reportNameSuffix>
              <additionalClasspathDependencies>
                <dependency>
                  <groupId>org.apache.spark</groupId>
                  <artifactId>spark-sql_${suite.scala}</artifactId>
                  <version>${suite.spark}</version>
                </dependency>
              </additionalClasspathDependencies>
              <environmentVariables>
                <SPARK_SCALA_VERSION>${suite.scala}</SPARK_SCALA_VERSION>
              </environmentVariables>
              <systemPropertyVariables>
                <expected.spark>${suite.spark}</expected.spark>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>oldest</id>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <skip>${suite.skipOldest}</skip>
              <reportNameSuffix>${spark.version}_${scala.binary.version}</reportNameSuffix>
              <additionalClasspathDependencies>
                <dependency>
                  <groupId>org.apache.spark</groupId>
                  <artifactId>spark-sql_${scala.binary.version}</artifactId>
                  <version>${spark.version}</version>
                </dependency>
              </additionalClasspathDependencies>
              <environmentVariables>
                <SPARK_SCALA_VERSION>${scala.binary.version}</SPARK_SCALA_VERSION>
              </environmentVariables>
              <systemPropertyVariables>
                <expected.spark>${spark.version}</expected.spark>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
