package io.firnid.migrations;

import static io.firnid.migrations.Shops.SHOP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.testkit.PrivateServer;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A seeded property. Before every step of a prepared run, an online one or a revert, the tables and a control copy of them get the same writes and the
 * same DDL; now and then the runner is killed or the server crashes. In the end they hold the same rows, also for each snapshot
 * that lives through the swap. {@code -Dfirnid-test.controls=200} runs it long.
 */
@Tag("slow")
class ControlTablesTest {
    private static final String ROWS = """
            SELECT string_agg(concat(to_jsonb(s) - '{id,legacy_id,public_id,snowflake_id}'::text[], to_jsonb(i) - '{shop_id,shop_id_snowflake}'::text[]), E'\\n' ORDER BY name, i.id)
            FROM @.shop s FULL JOIN @.item i ON shop_id = s.id""";
    private static final Rekey WIDE = Rekey.table("shop").widenOnly();
    private static final List<String> WRITES = List.of(
            "INSERT INTO @.shop (name) VALUES ('n#')",
            "INSERT INTO @.item (shop_id, code) SELECT id, 'n#' FROM @.shop ORDER BY md5(name || '#') LIMIT 3",
            "UPDATE @.shop SET name = md5(name || '#') WHERE abs(hashtext(name) % 3) = # % 3",
            "UPDATE @.item SET shop_id = (SELECT id FROM @.shop ORDER BY md5(name || '#') LIMIT 1) WHERE id % 5 = # % 5",
            "DELETE FROM @.item WHERE id % 9 = # % 9",
            "DELETE FROM @.shop WHERE abs(hashtext(name) % 11) = # % 11",
            "SAVEPOINT undone; DELETE FROM @.shop; ROLLBACK TO undone");
    private static final List<String> UPKEEP = List.of(
            "VACUUM @.item, @.shop",
            "VACUUM FULL @.item",
            "VACUUM FULL @.shop",
            "TRUNCATE @.item",
            "ALTER TABLE @.item ADD c# int DEFAULT #",
            "ALTER TABLE @.shop ADD c# text",
            "ALTER TABLE @.item DROP IF EXISTS updated_at",
            "CREATE INDEX ON @.item (code, shop_id)",
            "ALTER TABLE @.item DISABLE TRIGGER USER; UPDATE @.item SET code = 'unseen#'; ALTER TABLE @.item ENABLE TRIGGER USER");

    @AutoClose
    private static final PrivateServer SERVER = PrivateServer.start();

    /** Each with the type that the key has once its tables are swapped. */
    private enum Run {
        WIDEN("bigint", WIDE),
        SNOWFLAKE("bigint", SHOP),
        UUID_V7("uuid", SHOP.keyType(KeyType.UUID_V7)),
        ONLINE("", SHOP),
        REVERT("integer", SHOP),
        NARROW("integer", WIDE);

        final String type;

        @SuppressWarnings("ImmutableEnumChecker") // a Rekey is immutable
        final List<Rekey> tables;

        Run(String type, Rekey table) {
            this.type = type;
            this.tables = List.of(table);
        }

        boolean goesBack() {
            return type.equals("integer");
        }
    }

    private Run run;
    private final List<Connection> snapshots = new ArrayList<>();
    private TestDatabase db;
    private Random random;
    private int upkeep = 8;
    private int kills = 4;
    private boolean killed;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("firnid-test.controls", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theTablesEndWithTheRowsOfTheirControls(long seed) throws Exception {
        random = new Random(seed * 7919);
        run = Run.values()[(int) seed % Run.values().length];
        List<Rekey> tables = run.tables;
        try (TestDatabase database = SERVER.createDatabase()) {
            db = database;
            db.execute(Shops.SCHEMA + "CREATE SCHEMA control; SET search_path = control;" + Shops.SCHEMA);

            if (run.goesBack()) {
                try (Connection connection = db.connect()) {
                    Migrator.on(connection).accept("likely-reference").migrate(tables, Progress.NONE);
                }
            }
            while (!finishes(tables)) {
                awaitServer();
            }
            assertThat(isSwapped()).isTrue();
            assertThat(db.text(ROWS.replace("@", "public"))).isEqualTo(db.text(ROWS.replace("@", "control")));
            for (Connection snapshot : snapshots) {
                try (snapshot) {
                    assertThat(text(snapshot, ROWS.replace("@", "public")))
                            .isEqualTo(text(snapshot, ROWS.replace("@", "control")));
                }
            }
            try (Connection connection = db.connect()) {
                Migrator migrator = Migrator.on(connection).accept("likely-reference");
                if (run == Run.ONLINE) {
                    assertThat(db.text(ROWS.replace("@", "public")
                                    .replace("shop_id = s.id", "shop_id_snowflake = s.snowflake_id")))
                            .isEqualTo(db.text(ROWS.replace("@", "control")));
                } else {
                    assertThat(migrator.status()).isEmpty();
                }
                if (!run.goesBack()) {
                    assertThat(Migrator.on(connection).verify(tables).problems())
                            .isEmpty();
                }
            }
        }
    }

    private boolean finishes(List<Rekey> tables) throws SQLException {
        killed = false;
        try (Connection connection = db.connect()) {
            String runner = text(connection, "SELECT pg_backend_pid()");
            Migrator migrator = Migrator.on(connection).accept("likely-reference");
            Progress disturbance = (number, total, step) -> disturb(runner, step.description());
            if (run == Run.ONLINE) {
                migrator.online().migrate(tables, Phase.SWITCH, disturbance);
                return true;
            }
            if (run.goesBack()) {
                migrator = migrator.reverting().narrow(true);
            }
            if (!isSwapped()) {
                migrator.prepare(tables, disturbance);
            }
            migrator.migrate(tables, disturbance);
            return true;
        } catch (RuntimeException e) {
            if (!killed) {
                throw e;
            }
            return false;
        }
    }

    private void disturb(String runner, String step) {
        closeSnapshotsUnless(isSwapped());
        write();
        if (!isSwapped()) {
            if (random.nextInt(10) == 0 && upkeep-- > 0) {
                String statement = numbered(UPKEEP);
                List.of("public", "control").forEach(schema -> db.execute(statement.replace("@", schema)));
            }
            for (int i = 0; i < 2 && step.endsWith("Cut over"); i++) {
                openSnapshot();
                write();
            }
        }
        if (random.nextInt(25) == 0 && kills-- > 0) {
            killed = true;
            closeSnapshotsUnless(false);
            if (random.nextBoolean()) {
                db.execute("SELECT pg_terminate_backend(" + runner + ", 60000)");
            } else {
                // The backend kills itself, and the server then recovers as from a crash.
                assertThatThrownBy(() -> db.execute("CHECKPOINT; COPY (SELECT) TO PROGRAM 'kill -KILL $PPID'"))
                        .isInstanceOf(IllegalStateException.class);
            }
            throw new IllegalStateException("killed");
        }
    }

    private void write() {
        String statement = numbered(WRITES) + ";" + numbered(WRITES) + ";";
        db.execute("BEGIN;" + statement.replace("@", "public") + statement.replace("@", "control") + "COMMIT");
    }

    private String numbered(List<String> statements) {
        return statements
                .get(random.nextInt(statements.size()))
                .replace("#", String.valueOf(random.nextInt(1_000_000)));
    }

    private boolean isSwapped() {
        return run == Run.ONLINE
                ? !db.rows("SELECT FROM pg_attribute WHERE attrelid = 'shop'::regclass AND attname = 'snowflake_id'")
                        .isEmpty()
                : db.text("SELECT pg_typeof((NULL::shop).id)").equals(run.type);
    }

    /** It locks no table, so nothing makes the swap wait for it. */
    private void openSnapshot() {
        try {
            Connection reader = db.connect();
            reader.setAutoCommit(false);
            reader.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            text(reader, "SELECT 1");
            snapshots.add(reader);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A cutover that begins again would wait for them. */
    private void closeSnapshotsUnless(boolean keep) {
        while (!keep && !snapshots.isEmpty()) {
            try {
                snapshots.remove(0).close();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    /** A crash can move a sequence on, and not both by the same amount. */
    private void awaitServer() {
        for (int i = 0; ; i++) {
            LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
            try {
                db.execute("SELECT setval(format('%s.%s_id_seq', s, t), " + (5 - kills) * 10_000
                        + ") FROM unnest('{public,control}'::text[]) s,  unnest('{shop,item}'::text[]) t");
                return;
            } catch (IllegalStateException e) {
                assertThat(i).as(e.getMessage()).isLessThan(300);
            }
        }
    }

    private static String text(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return String.valueOf(row.getString(1));
        }
    }
}
