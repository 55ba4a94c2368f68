package dev.weir;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.weir.engine.Sql;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/// Holds the code to the table in docs/architecture.md.
class LayersTest {
  private static final JavaClasses WEIR =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("/test-classes/"))
          .importPackages("dev.weir");

  @Test
  void importsPointDown() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("program")
        .definedBy(packages("cli", "wiring"))
        .layer("doors")
        .definedBy(packages("mcp", "http", "catalog", "console"))
        .layer("toolsets")
        .definedBy(packages("lakehouse", "semantic", "datasets", "grids", "admin"))
        .layer("services")
        .definedBy(packages("scratch", "engine", "access", "store"))
        .layer("ground")
        .definedBy(packages("tool", "table", "config"))
        .whereLayer("program")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("doors")
        .mayOnlyBeAccessedByLayers("program")
        .whereLayer("toolsets")
        .mayOnlyBeAccessedByLayers("program", "doors")
        .whereLayer("services")
        .mayOnlyBeAccessedByLayers("program", "doors", "toolsets")
        .ensureAllClassesAreContainedInArchitecture()
        .check(WEIR);
  }

  @Test
  void noTwoPackagesNeedEachOther() {
    slices().matching("dev.weir.(*)..").should().beFreeOfCycles().check(WEIR);
  }

  @Test
  void toolsetsDoNotImportEachOtherButSemanticReadsLakehouse() {
    forbid(packages("lakehouse", "datasets", "grids"), packages("semantic"));
    forbid(packages("datasets", "grids"), packages("lakehouse"));
    forbid(packages("lakehouse", "semantic", "grids"), packages("datasets"));
    forbid(packages("lakehouse", "semantic", "datasets"), packages("grids"));
  }

  @Test
  void onlyTheMcpDoorKnowsTheSdk() {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages("mcp"))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.modelcontextprotocol..")
        .check(WEIR);
  }

  @Test
  void aPlanKnowsNoSqlDialect() {
    noClasses()
        .that()
        .resideInAnyPackage(packages("semantic.plan", "semantic.model", "semantic.ossie"))
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Sql.class)
        .check(WEIR);
  }

  private static void forbid(String[] importers, String[] imported) {
    noClasses()
        .that()
        .resideInAnyPackage(importers)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(imported)
        .check(WEIR);
  }

  private static String[] packages(String... names) {
    return Arrays.stream(names).map(name -> "dev.weir." + name + "..").toArray(String[]::new);
  }
}
