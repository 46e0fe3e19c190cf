package io.firnid.migrations;

import static io.firnid.migrations.BrokenFunctionsTest.TABLES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.Layout;
import io.firnid.jdbc.FirnidSchema;
import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.spec.Option;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Databases and Flyway histories that the first release wrote, which every later one must take over. */
class StoredFormatsTest {
    private static final List<Rekey> TABLES = List.of(Rekey.table("customers"), Rekey.table("orders"));
    private static final List<String> ORDERS = List.of("1|2|cafe|0", "2|1|bakery|0");
    private static final String BY_OLD_KEYS =
            "SELECT o.id, c.id, name, touched FROM orders o JOIN customers c ON c.id = customer_id ORDER BY 1";

    private static Legacy restored(String dump) {
        return new Legacy(FirnidSchema.sql() + "; SELECT firnid.use_layout('default', '2000-01-01Z', 41, 0, 10, 12);\n"
                + Sql.resource(StoredFormatsTest.class, "format-1/" + dump + ".sql"));
    }

    @Test
    void anInPlaceMigrationOfTheFirstReleaseIsVerifiedAndReverted() throws Exception {
        try (Legacy legacy = restored("in-place")) {
            assertThat(legacy.migrated()).hasSize(2);
            assertThat(legacy.migrator().verify(TABLES).problems()).isEmpty();

            legacy.revert();

            assertThat(legacy.rows(BY_OLD_KEYS)).isEqualTo(ORDERS);
            assertThat(legacy.text("SELECT customer, pg_typeof(customer) FROM audit"))
                    .isEqualTo("2|integer");
            assertThat(legacy.text("INSERT INTO orders (customer_id) VALUES (1) RETURNING *"))
                    .startsWith("3|1|");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"expand", "fill", "switch", "contract"})
    void anOnlineMigrationOfTheFirstReleaseIsFinished(String phase) throws Exception {
        try (Legacy legacy = restored(phase)) {
            OnlineMigrator online = legacy.migrator().online();
            assertThat(online.status().get(0).phaseDone().orElseThrow()).hasToString(phase);

            online.migrate(TABLES, Phase.CONTRACT, Progress.NONE);

            assertThat(legacy.migrator().verify(TABLES).problems()).isEmpty();
            assertThat(legacy.rows(BY_OLD_KEYS.replace("c.id = customer_id", "c.snowflake_id = customer_id_snowflake")))
                    .isEqualTo(ORDERS);
            assertThat(Long.parseLong(legacy.text("SELECT customer_snowflake FROM audit")))
                    .isEqualTo(Layout.DEFAULT.encode(Instant.parse("2020-01-01T00:00:00Z"), 0, 1023, 0));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"expand", "fill", "switch"})
    void anOnlineMigrationOfTheFirstReleaseIsRolledBack(String phase) throws Exception {
        try (Legacy legacy = restored(phase)) {
            legacy.migrator().dropPublicIds(true).online().rollback(TABLES, Progress.NONE);

            assertThat(legacy.rows(BY_OLD_KEYS)).isEqualTo(ORDERS);
            assertThat(legacy.rows("""
                            SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relname ~ 'firnid|snowflake'
                            UNION ALL SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace
                            UNION ALL SELECT tgname FROM pg_trigger WHERE tgrelid = 'customers'::regclass AND NOT tgisinternal AND tgqual IS NULL""")).containsExactly("touch", "touch");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"rollback", "prepare", "migrate"})
    void aPreparationWithHelperColumnsIsShownAndRemoved(String command) throws Exception {
        List<Rekey> tables = List.of(Rekey.table("customers").createdAt("created_at"));
        try (Legacy legacy = restored("prepared")) {
            String given = "SELECT name, public_id FROM customers ORDER BY 1";
            List<String> publicIds = legacy.rows(given);
            assertThat(legacy.migrator().status())
                    .singleElement()
                    .matches(status -> status.prepared() && status.rowsDone() == 4);
            assertThatThrownBy(() -> Internals.atStartup(legacy.migrator()).migrate(tables, Progress.NONE))
                    .hasMessageContainingAll("helper columns", "firnid prepare");
            if (command.equals("rollback")) {
                assertThat(legacy.migrator().rollback(tables, Progress.NONE)).containsExactly("customers");
                assertThat(legacy.rows(BY_OLD_KEYS)).isEqualTo(ORDERS);
            } else {
                if (command.equals("prepare")) {
                    legacy.migrator().prepare(tables, Progress.NONE);
                }
                assertThat(legacy.migrate(tables.get(0)).cutover()).isTrue();
                assertThat(legacy.rows(given)).isEqualTo(publicIds);
                assertThat(legacy.rows(BY_OLD_KEYS.replace("o.id, c.id", "o.id, c.legacy_id")))
                        .isEqualTo(ORDERS);
            }
            assertThat(legacy.snapshot().catalog()).noneMatch(line -> line.matches("(?s).*(firnid_|own_write).*"));
        }
    }

    @Test
    void theRecordOfALaterReleaseIsRefused() throws Exception {
        try (Legacy legacy = restored("in-place")) {
            legacy.execute("COMMENT ON CONSTRAINT customers_snowflake_key ON customers IS '{\"firnid\": 2}'");
            Migrator migrator = legacy.migrator();
            assertAllRefused(
                    legacy,
                    () -> migrator.verify(TABLES),
                    () -> migrator.revert(TABLES, Progress.NONE),
                    () -> migrator.migrate(List.of(Rekey.table("customers").createdAt("created_at")), Progress.NONE));
        }
    }

    @Test
    void theOnlineStateOfALaterReleaseIsRefused() throws Exception {
        try (Legacy legacy = restored("expand")) {
            legacy.execute("UPDATE firnid_online_customers SET details = '{\"format\": \"3\"}'");
            OnlineMigrator online = legacy.migrator().online();
            assertAllRefused(
                    legacy,
                    online::status,
                    () -> online.migrate(TABLES, Phase.CONTRACT, Progress.NONE),
                    () -> online.rollback(TABLES, Progress.NONE),
                    () -> legacy.migrate(Rekey.table("customers").createdAt("created_at")));
        }
    }

    private static void assertAllRefused(Legacy legacy, ThrowingCallable... calls) {
        Snapshot before = legacy.snapshot();
        for (ThrowingCallable call : calls) {
            assertThatThrownBy(call).hasMessageMatching("(?s).*format [23].*Upgrade Firnid.*");
        }
        legacy.snapshot().assertSameAs(before);
    }

    private static final class V2__Every_option extends OnlineSnowflakeMigration {
        private final Phase through;

        V2__Every_option(Phase through) {
            this.through = through;
        }

        @Override
        protected List<Rekey> tables() {
            return List.of(
                    Rekey.table("a")
                            .createdAt("t")
                            .zone(ZoneId.of("Europe/Berlin"))
                            .clampTimes()
                            .keepOrphans(),
                    Rekey.table("b").createdAtEpochSeconds("t").fallbackTime(Instant.ofEpochMilli(1_000_000_000_001L)),
                    Rekey.table("c")
                            .createdAtEpochMillis("t")
                            .publicId("p")
                            .legacyKey("l")
                            .nullOrphans(),
                    Rekey.table("d")
                            .createdAtExpression("t + u")
                            .withoutPublicId()
                            .acceptKeyLiterals(),
                    Rekey.table("s.e")
                            .createdAtOfParent("a_id", "t")
                            .referencedBy("x.y")
                            .notReferencedBy("s.x.z"),
                    Rekey.table("f")
                            .keepKeys()
                            .newKey("k")
                            .newReference("x.y", "n")
                            .newReference("w.y", "m"),
                    Rekey.table("caf\u00e9").publicIdOnly());
        }

        @Override
        protected Phase through() {
            return through;
        }

        @Override
        protected Layout layout() {
            return Layout.parse("41/3/7/12@1990-01-01");
        }

        @Override
        protected String namespace() {
            return "shop";
        }

        @Override
        protected Integer datacenter() {
            return 5;
        }
    }

    private static final class V3__Later_options extends SnowflakeMigration {
        @Override
        protected List<Rekey> tables() {
            return List.of(
                    Rekey.table("a").widenOnly().polymorphicReference("x.y", "kind", "A"),
                    Rekey.table("b").createdAt("t").keyType(KeyType.UUID_V7));
        }
    }

    /** Another number here would fail Flyway's validation for every user who upgrades. */
    @Test
    void theChecksumOfEveryOptionAndPhaseNeverChanges() {
        assertThat(Option.values())
                .as("A new option needs a pinned checksum of its own")
                .allMatch(option -> Stream.concat(
                                Rekey.requests(new V2__Every_option(Phase.FILL).tables()).stream(),
                                Rekey.requests(new V3__Later_options().tables()).stream())
                        .anyMatch(table -> table.has(option)));
        assertThat(Stream.of(Phase.values()).map(phase -> new V2__Every_option(phase).getChecksum()))
                .containsExactly(-34138658, -2091110201, -2023459850, 271543451, 365555320, -1877588906);
        assertThat(new V3__Later_options().getChecksum()).isEqualTo(45566877);
        assertThat(Internals.checksum(
                        List.of(Rekey.table("a").auditedIn("a_aud").notReferencedBy("x.y", "kind", "B"))))
                .isEqualTo(-1720861979);
    }
}
