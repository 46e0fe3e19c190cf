package io.firnid.migrations;

import static io.firnid.jdbc.internal.Sql.identifier;
import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.testkit.SchemaDump;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A seeded property: whatever the schema, and whatever is changed in it half-way, every way of migrating keeps each
 * reference on its row, and the ways agree. {@code -Dfirnid-test.ways=200} runs it long.
 */
@Tag("newer")
@Tag("thorough")
class EveryWayTest {
    private static final class Stop extends RuntimeException {}

    static LongStream seeds() {
        return LongStream.range(Long.getLong("firnid-test.first-seed", 0), Long.getLong("firnid-test.ways", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theWaysAgreeAndEveryJoinReturnsTheRowsThatItDidBefore(long seed) throws Exception {
        RandomSchema schema = new RandomSchema(seed);
        String change = schema.change();
        Rekey[] tables = schema.requests.toArray(Rekey[]::new);
        try (Legacy inPlace = new Legacy(schema.sql() + change);
                Legacy prepared = new Legacy(schema.sql())) {
            List<String> joined = joins(inPlace, schema, false);
            Snapshot before = inPlace.snapshot();
            inPlace.migrate(tables);
            assertThat(joins(inPlace, schema, false)).isEqualTo(joined);

            prepareUntil(prepared, schema, schema.below(2) == 0 ? Integer.MAX_VALUE : 2 + schema.below(25));
            prepared.execute(change);
            if (schema.below(3) == 0) {
                prepared.migrator().rollback(schema.requests, Progress.NONE);
                prepared.snapshot().assertAlike(before);
                prepared.migrator().prepare(schema.requests, Progress.NONE);
            }
            prepared.migrate(tables);
            assertThat(joins(prepared, schema, false)).as(change).isEqualTo(joined);
            prepared.snapshot().assertAlike(inPlace.snapshot());
            SchemaDump.assertAlike(prepared.db, inPlace.db);
            for (RandomSchema.Keyed table : schema.tables) {
                assertThat(keys(prepared, table, identifier(table.key())))
                        .isEqualTo(keys(inPlace, table, identifier(table.key())))
                        .noneMatch(row -> row.endsWith("|t"));
            }
            if (schema.online) {
                online(schema, change, inPlace, joined);
            }

            if (!inPlace.migrated().isEmpty()) {
                inPlace.revert();
                prepared.revertPrepared();
                SchemaDump.assertAlike(prepared.db, inPlace.db);
                prepared.snapshot().assertAlike(inPlace.snapshot());
                assertThat(List.of(joins(inPlace, schema, false), joins(prepared, schema, false)))
                        .containsOnly(joined);
                if (schema.tables.stream().noneMatch(table -> table.treatment().equals("widen"))) {
                    inPlace.snapshot().assertSameAs(before);
                    assertThat(prepared.snapshot().data()).containsExactlyInAnyOrderElementsOf(before.data());
                }
            }
        }
    }

    private static void prepareUntil(Legacy legacy, RandomSchema schema, int lastStep) {
        try {
            legacy.migrator().prepare(schema.requests, (number, total, step) -> {
                if (number == lastStep) {
                    throw new Stop();
                }
            });
        } catch (Stop expected) {
            assertThat(legacy.migrator().status()).hasSize(1);
        }
    }

    /** Online the columns have other names, so the ways are compared in what hangs on the references. */
    private static void online(RandomSchema schema, String change, Legacy inPlace, List<String> joined)
            throws Exception {
        try (Legacy online = new Legacy(schema.sql())) {
            online.accepted.add("old-key-source"); // No new release writes here.
            online.migrator()
                    .online()
                    .migrate(
                            schema.requests,
                            List.of(Phase.EXPAND, Phase.FILL, Phase.INDEX, Phase.CONSTRAIN, Phase.SWITCH)
                                    .get(schema.below(5)),
                            Progress.NONE);
            online.execute(change);
            online.migrator().online().migrate(schema.requests, Phase.CONTRACT, Progress.NONE);

            assertThat(online.migrator().verify(schema.requests).problems()).isEmpty();
            assertThat(joins(online, schema, true)).as(change).isEqualTo(joined);
            assertThat(onReferences(online)).as(change).containsExactlyInAnyOrderElementsOf(onReferences(inPlace));
            for (RandomSchema.Keyed table : schema.tables) {
                assertThat(keys(online, table, "snowflake_id"))
                        .isEqualTo(keys(inPlace, table, identifier(table.key())));
            }
        }
    }

    private static List<String> onReferences(Legacy legacy) {
        return legacy.snapshot().withoutRecords().stream()
                .filter(line -> line.matches("(?s).*(?<!\\w)r\\d.*") && !line.contains("\"firnid\"\""))
                .map(line -> line.replace("_snowflake", "")
                        .replaceFirst("^(column\\|(?s).*\\|\\()\\d+,", "$1")
                        .replaceAll("(REFERENCES .*)\\((?:snowflake_id|id|\"+K .*y\"+)\\)", "$1")
                        .replaceAll("\\|[^|]*_not_null\\d*\\|", "||"))
                .toList();
    }

    private static List<String> joins(Legacy legacy, RandomSchema schema, boolean online) {
        return schema.joins.stream().map(join -> legacy.text(join.sql(online))).toList();
    }

    /** The rows in the order of their keys. A UUID counts by its time, since the rest is random. */
    private static List<String> keys(Legacy legacy, RandomSchema.Keyed table, String key) {
        return legacy.rows("SELECT tag, " + (table.treatment().equals("uuid") ? "left(" + key + "::text, 15)" : key)
                + ", touched FROM " + table.sql() + " ORDER BY " + key);
    }
}
