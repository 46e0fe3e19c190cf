package io.firnid.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.ConfigurationException;
import io.firnid.MachineIds;
import io.firnid.PublicId;
import io.firnid.Snowflake;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KeyedTableTest {
    private final TestDatabase database = TestDatabase.create();
    private final Snowflake ids =
            Snowflake.builder().machineIds(MachineIds.fixed(1)).build();
    private Connection connection;

    @BeforeEach
    void createTable() throws SQLException {
        database.execute("""
                CREATE TABLE notes (id bigint PRIMARY KEY, public_id uuid NOT NULL UNIQUE, title text NOT NULL, due timestamptz)""");
        connection = database.connect();
    }

    @AfterEach
    void drop() throws SQLException {
        connection.close();
        database.close();
    }

    private static List<Object[]> titles(int count) {
        List<Object[]> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            rows.add(new Object[] {"note " + i});
        }
        return rows;
    }

    @Test
    void aRowIsInsertedAndFoundByItsPublicId() throws SQLException {
        KeyedTable notes = KeyedTable.of(ids, "notes", "title", "due");

        RowIds row = notes.insert(connection, "Renew the certificate", Instant.parse("2030-01-01T00:00:00Z"));
        String text = row.publicId().toString(); // for a URL

        OptionalLong key = notes.findKey(connection, PublicId.parse(text));

        assertThat(key).hasValue(row.key());
        assertThat(notes.findKey(connection, PublicId.random())).isEmpty();
        assertThat(database.text("SELECT title, due = '2030-01-01Z' FROM notes"))
                .isEqualTo("Renew the certificate|t");
    }

    @Test
    void aBatchHandsBackEachRowsIdsInOrder() throws SQLException {
        List<RowIds> rows = KeyedTable.of(ids, "notes", "title").insertAll(connection, titles(2500));
        List<String> expected = new ArrayList<>();
        rows.forEach(row -> expected.add(row.key() + "|" + row.publicId().uuid() + "|note " + expected.size()));
        assertThat(database.rows("SELECT id, public_id, title FROM notes ORDER BY id"))
                .hasSize(2500)
                .isEqualTo(expected);
    }

    @Test
    void insertsRollBackWithTheCallersTransaction() throws SQLException {
        KeyedTable notes = KeyedTable.of(ids, "notes", "title");
        connection.setAutoCommit(false);
        RowIds row = notes.insert(connection, "one");
        notes.insertAll(connection, titles(3));
        assertThat(notes.findKey(connection, row.publicId())).isPresent();
        connection.rollback();
        assertThat(database.number("SELECT count(*) FROM notes")).isZero();
    }

    @Test
    void aBadRowLeavesNothingOfItsBatchInAutocommitMode() throws SQLException {
        KeyedTable notes = KeyedTable.of(ids, "notes", "title");
        List<Object[]> rows = titles(1500);
        rows.add(new Object[] {null});
        assertThatThrownBy(() -> notes.insertAll(connection, rows)).isInstanceOf(SQLException.class);
        rows.set(1500, new Object[] {"a", "b"});
        assertThatThrownBy(() -> notes.insertAll(connection, rows))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("Row 1501");
        assertThat(database.number("SELECT count(*) FROM notes")).isZero();
        assertThat(connection.getAutoCommit()).isTrue();
    }

    @Test
    void namesStayNames() throws SQLException {
        database.execute("""
                CREATE SCHEMA "A.b"; CREATE TABLE "A.b"."x""; DROP TABLE notes; --" ("Key?" bigint, "select" uuid, "{v}" text)""");
        KeyedTable table = KeyedTable.of(ids, "x\"; DROP TABLE notes; --", "{v}")
                .inSchema("A.b")
                .keyColumn("Key?")
                .publicIdColumn("select");
        RowIds row = table.insert(connection, "'); --");
        assertThat(table.findKey(connection, row.publicId())).hasValue(row.key());
    }

    @Test
    void aTableWithoutAPublicIdGetsKeysAlone() throws SQLException {
        database.execute("CREATE TABLE tags (id bigint PRIMARY KEY, name text NOT NULL)");
        KeyedTable.KeysOnly tags = KeyedTable.of(ids, "tags", "name").withoutPublicId();
        long key = tags.insert(connection, "urgent");

        long[] keys = tags.insertAll(connection, titles(2));

        assertThat(database.rows("SELECT id, name FROM tags ORDER BY id"))
                .containsExactly(key + "|urgent", keys[0] + "|note 0", keys[1] + "|note 1");
    }
}
