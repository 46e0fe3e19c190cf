package io.firnid.migrations;

import static io.firnid.migrations.Shops.SHOP;
import static io.firnid.migrations.Shops.named;
import static io.firnid.migrations.Shops.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.Finding;
import io.firnid.migrations.report.Plan;
import java.sql.Connection;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.ds.PGSimpleDataSource;

/** What one way keeps, refuses or survives, the others do too. */
@Tag("thorough")
class WaysAgreeTest {

    private static String children(int count) {
        return """
                DO $$ BEGIN FOR n IN 1..%d LOOP
                  EXECUTE format('CREATE TABLE child%%s (shop_id int REFERENCES shop); INSERT INTO child%%1$s VALUES (3)', n);
                  COMMIT;
                END LOOP; END $$""".formatted(count);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void moreThanAHundredTablesMayReferToOne(Shops way) throws Exception {
        try (Legacy legacy = Shops.with("")) {
            legacy.execute(children(101));
            way.migrate(legacy.migrator(), SHOP);
            assertThat(legacy.text("SELECT name FROM child101 JOIN shop ON " + way.column("id") + " = "
                            + way.column("shop_id")))
                    .isEqualTo("s3");
        }
    }

    @Tag("slow")
    @Test
    void aRunThatWouldFillTheLockTableNamesTheSetting() throws Exception {
        try (Legacy legacy = Shops.with("")) {
            legacy.execute(
                    children(
                            Integer.parseInt(
                                    legacy.text(
                                            "SELECT current_setting('max_locks_per_transaction')::int * current_setting('max_connections')::int / 8"))));
            assertThatThrownBy(() -> legacy.migrator().prepare(List.of(SHOP), Progress.NONE))
                    .isInstanceOf(MigrationRefusedException.class)
                    .hasMessageContainingAll(
                            "Set max_locks_per_transaction to ", "lock-table:max_locks_per_transaction");
            assertThat(legacy.migrator().status()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void theDriversSimpleQueryModeFiresNoTriggerAndColumnsKeepTheirSettings(Shops way) throws Exception {
        try (Legacy legacy = Shops.with("""
                CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.updated_at := now(); RETURN NEW; END';
                CREATE TRIGGER touch BEFORE UPDATE ON item FOR EACH ROW EXECUTE FUNCTION touch();
                CREATE DOMAIN shop_key AS bigint CHECK (VALUE > 0);
                ALTER TABLE item ALTER shop_id TYPE shop_key, ALTER shop_id SET STATISTICS 37, ALTER shop_id SET (n_distinct = 7)""")) {
            PGSimpleDataSource simple = legacy.db.dataSource();
            simple.setProperty("preferQueryMode", "simple");
            try (Connection connection = simple.getConnection()) {
                way.migrate(Migrator.on(connection), SHOP);
            }
            assertThat(legacy.rows("SELECT DISTINCT updated_at = '2020-01-01Z' FROM item"))
                    .containsExactly("t");
            assertThat(legacy.text(
                            "SELECT atttypid::regtype, attstattarget, 'n_distinct=7' = ANY (attoptions) FROM pg_attribute"
                                    + " WHERE attrelid = 'item'::regclass AND attname = '" + way.column("shop_id")
                                    + "'"))
                    .isEqualTo("shop_key|37|t");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PREPARED", "ONLINE"})
    void aTriggerWhoseNameSortsLastStillFiresBeforeFirnids(Shops way) throws Exception {
        try (Legacy legacy = Shops.with("""
                CREATE FUNCTION redirect() RETURNS trigger LANGUAGE plpgsql AS $$
                BEGIN IF NEW.code = 'moved' THEN NEW.shop_id := 2; END IF; RETURN NEW; END $$;
                CREATE TRIGGER "\u00e9crire" BEFORE INSERT ON item FOR EACH ROW EXECUTE FUNCTION redirect()""")) {
            way.begin(legacy.migrator().accept("broken-function:public.redirect()"), SHOP);
            legacy.execute("INSERT INTO item (shop_id, code) VALUES (1, 'moved'); DROP FUNCTION redirect CASCADE");
            way.finish(legacy.migrator(), SHOP);
            assertThat(way.joined(legacy)).contains("moved|s2");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSecondRunWithAnotherTimeColumnIsRefusedNamingBoth(Shops way) throws Exception {
        try (Legacy legacy = Shops.with("ALTER TABLE shop ADD opened_at timestamptz DEFAULT '2021-01-01Z'")) {
            Rekey other = Rekey.table("shop").createdAt("opened_at");
            way.begin(legacy.migrator(), SHOP);
            if (way != Shops.IN_PLACE) {
                assertThatThrownBy(() -> way.finish(legacy.migrator(), other))
                        .hasMessageContainingAll("created_at", "opened_at", "different-request");
            }
            way.finish(legacy.migrator(), SHOP);
            assertThatThrownBy(() -> way.finish(legacy.migrator(), other))
                    .hasMessageContainingAll("created_at", "opened_at", "different-request");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PREPARED", "ONLINE"})
    void runsOnTablesOfOneNameInSeveralSchemasLeaveEachOtherAlone(Shops way) throws Exception {
        try (Legacy legacy =
                Shops.with("CREATE SCHEMA tenant; SET search_path = tenant;" + Shops.SCHEMA + "RESET search_path")) {
            List<String> joined = Shops.IN_PLACE.joined(legacy);
            Rekey other = Rekey.table("tenant.shop").createdAt("created_at");
            way.begin(legacy.migrator(), SHOP);
            way.begin(legacy.migrator(), other);
            legacy.execute("DROP TABLE tenant.item");
            assertThat(legacy.migrator().rollback(List.of(other), Progress.NONE))
                    .containsExactly("tenant.shop");
            assertThat(way.finish(legacy.migrator(), SHOP).steps())
                    .noneMatch(step -> step.description().contains("Build"));
            assertThat(way.joined(legacy)).isEqualTo(joined);
        }
    }

    static class V2__Shop_keys extends SnowflakeMigration {
        @Override
        protected List<Rekey> tables() {
            return List.of(SHOP);
        }

        static void deploy(Legacy legacy) {
            Flyway.configure()
                    .dataSource(legacy.db.dataSource())
                    .baselineOnMigrate(true)
                    .javaMigrations(new V2__Shop_keys())
                    .load()
                    .migrate();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"IN_PLACE", "PREPARED"})
    void repeatableReadWorksAsADefaultAndIsNamedInACallersTransaction(Shops way) throws Exception {
        try (Legacy legacy = Shops.with("")) {
            List<String> joined = way.joined(legacy);
            legacy.execute(
                    "ALTER DATABASE " + legacy.db.name() + " SET default_transaction_isolation = 'repeatable read'");
            try (Connection connection = legacy.db.connect()) {
                way.begin(Migrator.on(connection), SHOP);
                connection.setAutoCommit(false);
                assertThat(refused(() -> way.finish(Migrator.on(connection), SHOP)))
                        .containsExactly("connection:isolation");
            }
            V2__Shop_keys.deploy(legacy);
            assertThat(legacy.migrator().verify(List.of(SHOP)).problems()).isEmpty();
            assertThat(way.joined(legacy)).isEqualTo(joined);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PREPARED", "ONLINE"})
    void aPlanThatCommitsAsItGoesSaysSoAndDoesNotRunAsAScript(Shops way) throws Exception {
        try (Legacy legacy = Shops.with("")) {
            Snapshot before = legacy.snapshot();
            Plan plan = way.plan(legacy.migrator(), SHOP);
            assertThat(plan.sql()).contains("commits many times").doesNotContain("one transaction");
            assertThatThrownBy(() -> legacy.execute(plan.sql())).hasMessageContaining("cannot run as a script");
            assertThat(named(plan.findings()))
                    .contains(way == Shops.ONLINE ? "running-release:lastval" : "running-release:prepared statements");
            assertThat(plan.walBytes()).isGreaterThan(plan.extraDiskBytes() / 2).isPositive();
            legacy.snapshot().assertSameAs(before);
        }
    }

    @Test
    void aSpentSequenceIsNamedOnlineAndHindersNoCutover() throws Exception {
        try (Legacy legacy = Shops.with("SELECT setval('shop_id_seq', 2147483647)")) {
            assertThat(Shops.refused(() -> Shops.ONLINE.plan(legacy.migrator(), SHOP)))
                    .containsExactly("old-key-source:shop.id");
            assertThat(Shops.ONLINE
                            .plan(legacy.migrator().accept("old-key-source"), SHOP)
                            .findings())
                    .anyMatch(finding -> finding.code().equals("old-key-source")
                            && finding.remedy().contains("firnid prepare"));
            Shops.PREPARED.migrate(legacy.migrator(), SHOP);
            assertThat(legacy.text("INSERT INTO shop DEFAULT VALUES RETURNING id > 2147483647"))
                    .isEqualTo("t");
        }
    }

    @Test
    void aSessionWithAnOldSnapshotIsNamedInPlace() throws Exception {
        try (Legacy legacy = Shops.with("");
                Connection reader = legacy.db.connect()) {
            new Database(reader).execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            String process = new Database(reader).text("SELECT pg_backend_pid()");
            assertThat(legacy.migrator().plan(List.of(SHOP)).findings())
                    .anyMatch(finding -> finding.code().equals("old-snapshot")
                            && finding.message().contains(process));
            assertThat(named(legacy.migrator().planPrepare(List.of(SHOP)).findings()))
                    .doesNotContain("old-snapshot:sessions");
        }
    }

    @Test
    void aNullPublicIdIsNamedInEveryPlan() throws Exception {
        try (Legacy legacy = Shops.with("")) {
            for (Shops way : Shops.values()) {
                assertThat(way.plan(legacy.migrator(), SHOP).findings())
                        .extracting(Finding::code)
                        .contains("null-public-id");
            }
        }
    }
}
