package io.firnid.migrations;

import static io.firnid.migrations.Shops.SHOP;
import static io.firnid.migrations.Shops.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.internal.finding.Code;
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
import java.util.Locale;
import java.util.function.Supplier;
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
    void theManualListsEveryFindingWithItsSeverityAndWays() throws Exception {
        List<String> listed =
                Files.readAllLines(Path.of(System.getProperty("firnid-test.root"), "docs", "findings.md")).stream()
                        .filter(line -> line.startsWith("| `"))
                        .map(line -> String.join(
                                "|", List.of(line.split("\\s*\\|\\s*", -1)).subList(1, 4)))
                        .toList();
        assertThat(listed)
                .containsExactlyInAnyOrderElementsOf(Stream.of(Code.values())
                        .map(code -> ("`" + code + "`|" + code.severity() + "|" + ways(code)).toLowerCase(Locale.ROOT))
                        .toList());
    }

    private static String ways(Code code) {
        List<String> ways = Stream.of(Way.values())
                .filter(code::concerns)
                .map(way -> way.name().replace('_', ' '))
                .toList();
        return ways.size() == Way.values().length ? "all" : String.join(", ", ways);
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
