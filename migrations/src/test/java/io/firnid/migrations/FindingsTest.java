package io.firnid.migrations;

import static io.firnid.migrations.Shops.SHOP;
import static io.firnid.migrations.Shops.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Remedy;
import io.firnid.migrations.internal.finding.RuleFinding;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.plan.PlanDraft;
import io.firnid.migrations.internal.run.Driver;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.SchemaReader;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.Finding;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FindingsTest {

    @Test
    void aBlockerIsAcceptedByItsCodeAndSubjectAndAnErrorNever() throws Exception {
        try (Legacy legacy = Shops.with("""
                CREATE PUBLICATION one FOR TABLE shop;
                CREATE PUBLICATION two FOR TABLE item;
                CREATE TABLE note AS SELECT 99 AS shop""")) {
            Migrator migrator = legacy.migrator();
            assertThat(refused(() -> migrator.accept("replicated-keys:one").plan(List.of(SHOP))))
                    .containsExactly("replicated-keys:two");
            for (String choice : List.of("replicated-keys", " Replicated_Keys ", "all")) {
                assertThat(migrator.accept(choice).plan(List.of(SHOP)).findings())
                        .filteredOn(finding -> finding.code().equals("replicated-keys"))
                        .extracting(Finding::severity)
                        .containsExactly(Finding.Severity.WARNING, Finding.Severity.WARNING);
            }
            assertThat(refused(() -> migrator.accept("all").plan(List.of(SHOP.referencedBy("note.shop")))))
                    .containsExactly("orphans:note.shop");
            assertThatThrownBy(() -> migrator.accept("orphans")).hasMessageContaining("cannot be accepted");
            assertThatThrownBy(() -> migrator.accept("replicated-key")).hasMessageContaining("replicated-keys");
        }
    }

    @Test
    void aPreparedRunRemembersWhatWasAccepted() throws Exception {
        try (Legacy legacy = Shops.with("CREATE PUBLICATION one FOR TABLE shop")) {
            Shops.PREPARED.begin(legacy.migrator().accept("replicated-keys"), SHOP);
            assertThat(legacy.migrate(SHOP).cutover()).isTrue();
        }
    }

    @Test
    void theManualListsEveryCodeUnderItsRemedyAndMarksTheBlockers() throws Exception {
        String page = Files.readString(Path.of(System.getProperty("firnid-test.root"), "docs", "reference.md"));
        assertThat(page.substring(page.indexOf("| Finding |"))
                        .lines()
                        .skip(2)
                        .map(row -> row.split("\\s*\\|\\s*", -1))
                        .map(cells -> cells[1] + ": " + cells[3]))
                .containsExactlyElementsOf(Stream.of(Remedy.values())
                        .map(remedy -> remedy.heading() + ": " + codesOf(remedy))
                        .toList());
    }

    private static String codesOf(Remedy remedy) {
        return Stream.of(Code.values())
                .filter(code -> code.remedy() == remedy)
                .map(code -> code.severity() == Finding.Severity.BLOCKER ? "**`" + code + "`**" : "`" + code + "`")
                .collect(Collectors.joining(", "));
    }

    @Test
    void theRulesAndPlannersNeedNoServerOnceTheyHaveASnapshot() throws Exception {
        List<TableRequest> requests = Rekey.requests(List.of(SHOP));
        Schema schema;
        try (Legacy legacy = Shops.with("CREATE PUBLICATION one FOR TABLE shop")) {
            schema = SchemaReader.read(new Database(legacy.connection), requests, "default");
        }
        Driver driver = new Driver(schema, requests, RunOptions.DEFAULT);
        List<Supplier<PlanDraft>> planners = List.of(
                driver::inPlace,
                () -> driver.plan(Way.PREPARED, Phase.SWITCH),
                () -> driver.plan(Way.ONLINE, Phase.CONTRACT));
        for (Supplier<PlanDraft> planner : planners) {
            assertThat(planner.get().findings()).extracting(RuleFinding::id).contains("replicated-keys:one");
            assertThat(planner.get().steps())
                    .isNotEmpty()
                    .isEqualTo(planner.get().steps());
        }
    }

    @Test
    void anotherDatabaseIsToldWhatToDoInstead() throws Exception {
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:")) {
            assertThatThrownBy(() -> Migrator.on(h2).migrate(List.of(SHOP), Progress.NONE))
                    .hasMessageContainingAll("need PostgreSQL", "H2", "spring.flyway.enabled=false");
        }
    }
}
