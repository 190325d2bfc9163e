package dev.cistern.distribution;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import dev.cistern.testkit.spark.LocalCluster;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the directions that docs/architecture.md draws, on the classes that are shipped. */
class ArchitectureIT {
  /** A module, its package under {@code dev.cistern}, and the packages that it may use. */
  private record Part(String module, String name, List<String> uses) {}

  private static final List<Part> PARTS =
      List.of(
          new Part("core", "core", List.of()),
          new Part("storage-adapters", "storage", List.of("core")),
          new Part("coordinator", "coordinator", List.of("core")),
          new Part("cache-worker", "worker", List.of("core")),
          new Part("console", "console", List.of("core")),
          new Part("client", "client", List.of("core")),
          new Part("client-spark", "spark", List.of("core", "client")),
          new Part("client-flink", "flink", List.of("core", "client")),
          new Part("cli", "cli", List.of("core", "coordinator", "worker", "console")));

  private static JavaClasses classes;

  @BeforeAll
  static void read() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    classes =
        new ClassFileImporter()
            .importPaths(
                PARTS.stream()
                    .map(
                        part ->
                            LocalCluster.projectHome().resolve(part.module() + "/target/classes"))
                    .toList());
  }

  @Test
  void modulesDependOnlyDownwards() {
    LayeredArchitecture layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (Part part : PARTS) {
      layers = layers.layer(part.name()).definedBy("dev.cistern." + part.name() + "..");
    }
    for (Part part : PARTS) {
      layers =
          part.uses().isEmpty()
              ? layers.whereLayer(part.name()).mayNotAccessAnyLayer()
              : layers
                  .whereLayer(part.name())
                  .mayOnlyAccessLayers(part.uses().toArray(String[]::new));
    }
    layers.check(classes);
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.spark, spark",
    "scala, spark",
    "org.apache.flink, flink",
    "software.amazon, storage.s3",
    "org.apache.hadoop, storage.hdfs",
    "org.apache.curator, coordinator.zookeeper",
    "io.prometheus, console",
    "io.javalin, console",
    "picocli, cli"
  })
  void aLibraryStaysInItsPackage(String library, String home) {
    noClasses()
        .that()
        // A shim may have to lie in the package of the class that it extends.
        .resideOutsideOfPackages("dev.cistern." + home + "..", library + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library + "..")
        .check(classes);
  }

  @Test
  void storesKnowNothingOfEachOther() {
    slices().matching("dev.cistern.storage.(*)..").should().notDependOnEachOther().check(classes);
  }
}
