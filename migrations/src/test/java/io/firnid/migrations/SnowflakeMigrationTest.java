package io.firnid.migrations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.Layout;
import io.firnid.jdbc.FirnidSchema;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Verification;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnowflakeMigrationTest {
    @AutoClose
    private final Legacy legacy = new Legacy("""
            CREATE TABLE orders (id serial PRIMARY KEY, created_at timestamptz NOT NULL);
            CREATE TABLE order_lines (id serial PRIMARY KEY, order_id int REFERENCES orders);
            CREATE TABLE customers (id serial PRIMARY KEY, signed_up date);
            CREATE TABLE audit_log (customer int);
            CREATE VIEW recent AS SELECT id FROM orders;
            INSERT INTO orders (created_at) VALUES ('2020-01-01Z'), ('2021-01-01Z');
            INSERT INTO order_lines (order_id) VALUES (2)""");

    static class V2__Snowflake_keys extends SnowflakeMigration {
        @Override
        protected List<Rekey> tables() {
            return List.of(Rekey.table("orders").createdAt("created_at"));
        }
    }

    static class V2__Several_tables extends SnowflakeMigration {
        @Override
        protected List<Rekey> tables() {
            return List.of(
                    Rekey.table("orders").createdAt("created_at"),
                    Rekey.table("order_lines").createdAtOfParent("order_id").withoutPublicId(),
                    Rekey.table("customers")
                            .createdAt("signed_up")
                            .zone(ZoneId.of("Europe/Berlin"))
                            .referencedBy("audit_log", "customer"));
        }
    }

    static class V2__Own_layout extends V2__Snowflake_keys {
        @Override
        protected Layout layout() {
            return Layout.DATACENTERS;
        }

        @Override
        protected Integer datacenter() {
            return 3;
        }
    }

    static class V2__Tiny_limit extends V2__Snowflake_keys {
        @Override
        protected long maxRows() {
            return 2;
        }
    }

    @Test
    void itRunsInFlywaysOrdinaryTransaction() {
        assertThat(flyway(new V2__Several_tables(), Map.of()).migrate().migrationsExecuted)
                .isEqualTo(1);
        assertThat(legacy.text("SELECT legacy_id, firnid.id_time(order_id) = '2021-01-01Z' FROM order_lines"))
                .isEqualTo("1|t");
    }

    @Test
    void itPassesAtOnceAfterARunFromElsewhereHoweverLargeTheTable() throws Exception {
        assertThatThrownBy(flyway(new V2__Tiny_limit(), Map.of())::migrate)
                .rootCause()
                .hasMessageContainingAll("3 rows", "online mode");
        try (Connection connection = legacy.db.connect()) {
            List<Rekey> tables = List.of(Rekey.table("orders").createdAt("created_at"));
            Migrator migrator = Migrator.on(connection);
            Plan plan = migrator.plan(tables);
            migrator.migrate(tables, Progress.NONE);
            Verification verification = migrator.verify(tables);
            assertThat(plan.locks()).containsExactly("orders", "order_lines", "recent");
            assertThat(plan.extraDiskBytes()).isPositive();
            assertThat(verification.passed()).isTrue();
        }
        Snapshot before = legacy.snapshot();

        assertThat(flyway(new V2__Tiny_limit(), Map.of()).migrate().migrationsExecuted)
                .isEqualTo(1);
        legacy.snapshot().assertSameAs(before);
    }

    @Test
    void placeholdersGiveTheLayoutNamespaceAndDatacenter() throws Exception {
        Map<String, String> placeholders = Map.of(
                "firnid.layout",
                "41/5/5/12",
                "firnid.namespace",
                "shop",
                "firnid.region",
                "eu",
                "firnid.regions.eu",
                "3");
        flyway(new V2__Snowflake_keys(), placeholders).migrate();

        assertThat(FirnidSchema.layout(legacy.connection, "shop")).contains(Layout.DATACENTERS);
        assertThat(Long.parseLong(legacy.text("SELECT min(id) FROM orders")))
                .isEqualTo(Layout.DATACENTERS.encode(Instant.parse("2020-01-01T00:00:00Z"), 3, 31, 0));
    }

    @Test
    void placeholdersAreReadAsPeopleTypeThemAndAsFlywayMakesThemFromVariables() throws Exception {
        Map<String, String> placeholders = Map.of(
                "firnid_layout",
                " DataCenters",
                "Firnid.Epoch",
                "1990-01-01\r",
                "firnid_region",
                "EU-West",
                "firnid_regions_eu_west",
                "3 ",
                "firnid_owner",
                "the user's own");
        flyway(new V2__Snowflake_keys(), placeholders).migrate();

        assertThat(Long.parseLong(legacy.text("SELECT min(id) FROM orders")))
                .isEqualTo(
                        Layout.parse("datacenters@1990-01-01").encode(Instant.parse("2020-01-01T00:00:00Z"), 3, 31, 0));
    }

    @Test
    void aMisspeltOrContradictoryPlaceholderIsRefusedBeforeAnyKeyChanges() {
        assertThatThrownBy(flyway(new V2__Snowflake_keys(), Map.of("firnid.layot", "javascript"))::migrate)
                .rootCause()
                .hasMessageContaining("The nearest is firnid.layout");
        assertThatThrownBy(
                        flyway(
                                new V2__Snowflake_keys(),
                                Map.of("firnid.layout", "default", "firnid_layout", "javascript"))::migrate)
                .rootCause()
                .hasMessageContaining("firnid.layout is set twice");
        assertThat(legacy.text("SELECT max(id) FROM orders")).isEqualTo("2");
    }

    @Test
    void aDisagreementWithThePlaceholdersOrTheDatabaseIsRefused() throws Exception {
        Map.of(
                        Map.of("firnid.layout", "default"), "declares the layout 41/5/5/12",
                        Map.of("firnid.epoch", "2010-01-01"), "declares the epoch",
                        Map.of("firnid.region", "eu", "firnid.regions.eu", "4"), "declares the datacenter 3")
                .forEach(
                        (placeholders, words) -> assertThatThrownBy(flyway(new V2__Own_layout(), placeholders)::migrate)
                                .rootCause()
                                .hasMessageContaining(words));

        FirnidSchema.install(legacy.connection);
        legacy.execute("SELECT firnid.use_layout('default', '2000-01-01Z', 41, 5, 5, 12)");
        assertThatThrownBy(flyway(new V2__Snowflake_keys(), Map.of())::migrate)
                .rootCause()
                .hasMessageContaining("has the layout 41/5/5/12");
        assertThat(flyway(new V2__Own_layout(), Map.of()).migrate().migrationsExecuted)
                .isEqualTo(1);
    }

    @Test
    void thePrintedScriptRunsAsAnSqlMigration(@TempDir Path folder) throws Exception {
        Files.writeString(
                folder.resolve("V2__keys.sql"),
                legacy.migrator().plan(new V2__Several_tables().tables()).sql());
        Flyway.configure()
                .dataSource(legacy.db.dataSource())
                .baselineOnMigrate(true)
                .locations("filesystem:" + folder)
                .load()
                .migrate();
        assertThat(legacy.migrator().verify(new V2__Several_tables().tables()).problems())
                .isEmpty();
    }

    /** A change to these numbers would fail Flyway's validation for every user who upgrades. */
    @Test
    void theChecksumCoversWhatWasDeclaredAndNeverChanges() {
        assertThat(Stream.of(
                        new V2__Snowflake_keys(), new V2__Tiny_limit(), new V2__Several_tables(), new V2__Own_layout()))
                .map(SnowflakeMigration::getChecksum)
                .containsExactly(184057899, 184057899, 613531203, 688649244);
        assertThat(Arrays.toString(Option.values()))
                .startsWith(
                        "[COLUMN, EPOCH_SECONDS, EPOCH_MILLIS, EXPRESSION, PARENT, PARENT_COLUMN, ZONE,"
                                + " FALLBACK, CLAMP, KEEP_KEYS, PUBLIC_ID_ONLY, PUBLIC_ID, NO_PUBLIC_ID, LEGACY_KEY, KEEP_ORPHANS, NULL_ORPHANS, ACCEPT_KEY_LITERALS");
    }

    private Flyway flyway(SnowflakeMigration migration, Map<String, String> placeholders) {
        return Flyway.configure()
                .dataSource(legacy.db.dataSource())
                .baselineOnMigrate(true)
                .placeholders(placeholders)
                .javaMigrations(migration)
                .load();
    }
}
