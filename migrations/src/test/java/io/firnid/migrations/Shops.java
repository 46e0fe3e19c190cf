package io.firnid.migrations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.firnid.migrations.report.Finding;
import io.firnid.migrations.report.Plan;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Shops and their items, and the three ways to take them to new keys. */
enum Shops {
    IN_PLACE,
    PREPARED,
    ONLINE;

    static final String SCHEMA = """
            CREATE TABLE shop (id serial PRIMARY KEY, created_at timestamptz NOT NULL DEFAULT '2024-01-01Z', name text);
            CREATE TABLE item (id serial PRIMARY KEY, shop_id int NOT NULL REFERENCES shop ON DELETE CASCADE,
                               code text, updated_at timestamptz DEFAULT '2020-01-01Z');
            INSERT INTO shop (name) SELECT 's' || n FROM generate_series(1, 10) n;
            INSERT INTO item (shop_id, code) SELECT n % 10 + 1, 'c' || n FROM generate_series(1, 30) n;
            """;

    static final Rekey SHOP = Rekey.table("shop").createdAt("created_at");

    static Legacy with(String more) {
        return new Legacy(SCHEMA + more);
    }

    /** All that comes before the last step. */
    void begin(Migrator migrator, Rekey... tables) {
        if (this == PREPARED) {
            migrator.prepare(List.of(tables), Progress.NONE);
        } else if (this == ONLINE) {
            migrator.online().migrate(List.of(tables), Phase.SWITCH, Progress.NONE);
        }
    }

    Plan finish(Migrator migrator, Rekey... tables) {
        Plan plan = this == ONLINE
                ? migrator.online().migrate(List.of(tables), Phase.CONTRACT, Progress.NONE)
                : migrator.migrate(List.of(tables), Progress.NONE);
        assertThat(migrator.verify(List.of(tables)).problems()).isEmpty();
        return plan;
    }

    void migrate(Migrator migrator, Rekey... tables) {
        begin(migrator, tables);
        assertThat(finish(migrator, tables).cutover()).isEqualTo(this == PREPARED);
    }

    Plan plan(Migrator migrator, Rekey... tables) {
        return switch (this) {
            case IN_PLACE -> migrator.plan(List.of(tables));
            case PREPARED -> migrator.planPrepare(List.of(tables));
            case ONLINE -> migrator.online().plan(List.of(tables), Phase.CONTRACT);
        };
    }

    /** The name that the key or a reference has afterwards. */
    String column(String old) {
        return this != ONLINE ? old : old.equals("id") ? "snowflake_id" : old + "_snowflake";
    }

    /** Each item with the name of its shop, through the new keys. */
    List<String> joined(Legacy legacy) {
        return legacy.rows("SELECT code, name FROM item LEFT JOIN shop ON shop." + column("id") + " = "
                + column("shop_id") + " ORDER BY 1");
    }

    /** The findings of a refusal, each as its code and subject. */
    static List<String> refused(ThrowingCallable run) {
        MigrationRefusedException refusal = catchThrowableOfType(MigrationRefusedException.class, run);
        assertThat(refusal).as("a refusal").isNotNull();
        return named(refusal.findings().stream()
                .filter(finding ->
                        finding.severity() == Finding.Severity.ERROR || finding.severity() == Finding.Severity.BLOCKER)
                .toList());
    }

    static List<String> named(List<Finding> findings) {
        return findings.stream()
                .map(finding -> finding.code() + ":" + finding.subject())
                .toList();
    }
}
