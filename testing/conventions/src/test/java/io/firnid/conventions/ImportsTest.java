package io.firnid.conventions;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportsTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.firnid");
    private static final DescribedPredicate<JavaClass> CORE = resideInAnyPackage(
            "io.firnid", "io.firnid.internal..", "io.firnid.lease..", "io.firnid.text..", "io.firnid.uuid..");
    private static final DescribedPredicate<JavaClass> EVERYWHERE =
            CORE.or(resideInAnyPackage("java..", "javax..", "org.jspecify..", ""));

    @Test
    void coreNeedsOnlyTheJdkExceptForTheOptionalUuidLibrariesAndJacksonsAnnotations() {
        classes()
                .that(CORE)
                .and()
                .resideOutsideOfPackage("io.firnid.uuid..")
                .should()
                .onlyDependOnClassesThat(EVERYWHERE.or(resideInAnyPackage("com.fasterxml.jackson.annotation")))
                .check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc, org.postgresql com.zaxxer.hikari",
        "hibernate, io.firnid.jdbc org.hibernate jakarta.persistence jakarta.validation org.eclipse.microprofile.config",
        "migrations, io.firnid.jdbc org.flywaydb org.snakeyaml.engine",
        "liquibase, io.firnid.migrations liquibase",
        "cli, io.firnid.jdbc io.firnid.migrations picocli com.google.gson",
        "micrometer, io.micrometer",
        "mybatis, org.apache.ibatis",
        "zookeeper, org.apache.curator org.apache.zookeeper",
        "etcd, io.etcd io.grpc io.netty"
    })
    void importsRunTowardsCore(String module, String others) {
        String own = "io.firnid." + module;
        String[] allowed = Stream.of((own + " " + others).split(" ", -1))
                .map(name -> name + "..")
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAPackage(own + "..")
                .should()
                .onlyDependOnClassesThat(EVERYWHERE.or(resideInAnyPackage(allowed)))
                .check(PRODUCT);
    }

    @Test
    void theMigrationEnginesPackagesFormNoCircle() {
        slices().matching("io.firnid.migrations.internal.(**)")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    @Test
    void plannersMakeNoFindingsAndOnlyTheDriverAsksThemForAPlan() {
        noClasses()
                .that()
                .resideInAPackage("io.firnid.migrations.internal.plan..")
                .should()
                .callMethodWhere(target(nameMatching("add|refuse")).and(target(owner(simpleName("Findings")))))
                .check(PRODUCT);
        noClasses()
                .that()
                .resideOutsideOfPackage("io.firnid.migrations.internal.plan..")
                .and()
                .doNotHaveSimpleName("Driver")
                .should()
                .dependOnClassesThat()
                .haveSimpleNameEndingWith("Planner")
                .check(PRODUCT);
    }

    @Test
    void theCommandLineAndTheMigrationEngineDoWithoutFlyway() {
        noClasses()
                .that()
                .resideInAnyPackage("io.firnid.cli..", "io.firnid.migrations.*..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.flywaydb..")
                .check(PRODUCT);
    }
}
