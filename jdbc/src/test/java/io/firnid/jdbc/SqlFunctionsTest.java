package io.firnid.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.IdParts;
import io.firnid.Layout;
import io.firnid.PublicId;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

class SqlFunctionsTest {
    private final TestDatabase database = TestDatabase.create();

    @BeforeEach
    void install() {
        database.execute(FirnidSchema.sql());
    }

    @AfterEach
    void drop() {
        database.close();
    }

    private List<Long> keys(String call, int count) {
        return database.rows("SELECT " + call + " FROM generate_series(1, " + count + ")").stream()
                .map(Long::valueOf)
                .toList();
    }

    @Test
    void theColumnDefaultWorksForARoleThatMayOnlyInsert() throws SQLException {
        PGSimpleDataSource writer = database.createRole();
        database.execute(
                "CREATE TABLE t (id bigint DEFAULT firnid.next_id()); GRANT INSERT ON t TO " + writer.getUser());
        Instant before = Instant.ofEpochMilli(database.number("SELECT firnid._millis(now())"));
        try (Connection connection = writer.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("INSERT INTO t DEFAULT VALUES");
        }
        IdParts parts = Layout.DEFAULT.decode(database.number("SELECT id FROM t"));
        assertThat(parts.machine()).isEqualTo(1022);
        assertThat(parts.time())
                .isBetween(before, Instant.ofEpochMilli(database.number("SELECT firnid._millis(now())")));
        assertThat(database.text("SELECT used FROM firnid.namespaces")).isEqualTo("t");
    }

    @Test
    void sixteenSessionsNeverRepeatAKeyEvenWhenEveryMillisecondOverflows() throws Exception {
        database.rows("SELECT firnid.use_layout('tiny', '2020-01-01Z', 41, 3, 4, 3)");
        List<List<Long>> sessions = Together.run(16, () -> keys("firnid.next_id('tiny', 5)", 400));
        assertThat(sessions).allSatisfy(keys -> assertThat(keys).isSorted());
        List<Long> all = sessions.stream().flatMap(List::stream).toList();
        assertThat(all).hasSize(6400).doesNotHaveDuplicates();
        assertThat(all.stream().map(Layout.parse("41/3/4/3@2020-01-01")::decode))
                .allMatch(id -> id.datacenter() == 5 && id.machine() == 14);
    }

    @Test
    void keysKeepRisingWhileTheDatabasesClockIsBehindItsLastKey() {
        database.rows("SELECT setval('firnid.ticks', firnid._millis(now() + interval '1 hour') << 20)");
        List<Long> keys = keys("firnid.next_id()", 10_000);
        assertThat(keys).isSorted().doesNotHaveDuplicates();
        assertThat(keys.get(0))
                .isGreaterThan(database.number("SELECT firnid.highest_id(now() + interval '50 minutes')"));
    }

    @Test
    void aKeyHoldsNoLockForTheRestOfItsTransaction() throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("SELECT firnid.next_id()");
            assertThat(database.number("""
                    SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database
                    WHERE locktype = 'advisory' AND datname = current_database()""")).isZero();
        }
    }

    @Test
    void timesAndBoundsAgreeWithJava() {
        Random random = new Random(1);
        Layout early = Layout.parse("42/2/8/11@1960-03-04T05:06:07.089Z");
        database.rows("SELECT firnid.use_layout('early', '1960-03-04T05:06:07.089Z', 42, 2, 8, 11)");
        for (int i = 0; i < 12; i++) {
            long id = random.nextLong(Long.MAX_VALUE >> (i % 2 * 4));
            Instant time = early.decode(id).time();
            String late = time.plusNanos(999_000).toString();
            assertThat(database.text("""
                    SELECT firnid.id_time(?, 'early') = ?::timestamptz,
                           firnid.lowest_id(?::timestamptz, 'early'), firnid.highest_id(?::timestamptz, 'early')""", id, time.toString(), late, late))
                    .isEqualTo("t|" + early.lowestId(time) + "|" + early.highestId(time));
        }
    }

    @Test
    void whatLiesOutsideTheLayoutIsRefused() {
        for (String call : List.of("lowest_id('1999-12-31Z')", "highest_id('2070-01-01Z')")) {
            assertThatThrownBy(() -> database.rows("SELECT firnid." + call)).hasMessageContaining("outside the layout");
        }
        assertThatThrownBy(() -> database.rows("SELECT firnid.id_time(-1)")).hasMessageContaining("not an ID");
        assertThatThrownBy(() -> database.rows("SELECT firnid.next_id('default', 1)"))
                .hasMessageContaining("Use 0 to 0");
        assertThatThrownBy(() -> database.rows("SELECT firnid.next_id('nope')")).hasMessageContaining("use_layout");
    }

    @Test
    void aUsedLayoutCannotChange() {
        database.rows("SELECT firnid.use_layout('default', '1990-01-01Z', 41, 0, 10, 12)");
        assertThatThrownBy(() -> database.rows("SELECT firnid.use_layout('default', '2000-01-01Z', 41, 0, 10, 12)"))
                .hasMessageContaining("41/0/10/12@1990-01-01T00:00:00Z, not " + Layout.DEFAULT);
    }

    @Test
    void publicIdsAreSpeltAsInJava() {
        Random random = new Random(2);
        List<UUID> uuids = new ArrayList<>(List.of(new UUID(0, 0), new UUID(-1, -1)));
        for (int i = 0; i < 200; i++) {
            uuids.add(new UUID(random.nextLong(), random.nextLong()));
        }
        assertThat(database.rows(
                        "SELECT firnid.public_id_text(u), firnid.public_id(firnid.public_id_text(u)) FROM unnest(?) u",
                        (Object) uuids.toArray(UUID[]::new)))
                .isEqualTo(uuids.stream()
                        .map(uuid -> PublicId.of(uuid) + "|" + uuid)
                        .toList());
        for (String text :
                List.of("", "z".repeat(22), "0".repeat(21) + "é", "0".repeat(23), "7n42DGM5Tflk9n8mt7Fhc8")) {
            assertThatThrownBy(() -> database.rows("SELECT firnid.public_id(?)", text))
                    .hasMessageContaining("not a public ID");
        }
    }
}
