package io.firnid.liquibase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.IdParts;
import io.firnid.Layout;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Progress;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.testkit.TestDatabase;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import liquibase.Liquibase;
import liquibase.database.jvm.JdbcConnection;
import liquibase.exception.LiquibaseException;
import liquibase.resource.DirectoryResourceAccessor;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The overloads of {@link Liquibase} that need no command scope are deprecated, and are what Spring Boot calls. */
@SuppressWarnings("deprecation")
class MigrateChangeTest {
    private static final String SPEC = "tables:\n  orders:\n    created-at: created_at\n    public-id: token\n";
    private static final String CHANGE = "<ext:firnidMigrate path='db/keys.yaml'/>";
    private static final String ROWS = "SELECT o.id, item FROM orders o JOIN lines ON order_id = o.id ORDER BY item";
    private static final String FILE = "SELECT pg_relation_filenode('orders')";
    private static final List<String> OLD_ROWS = List.of("2|cup", "1|tea");

    @FunctionalInterface
    private interface Command {
        void run(Liquibase liquibase) throws LiquibaseException;
    }

    @AutoClose
    private final TestDatabase database = TestDatabase.create();

    @TempDir
    private Path folder;

    @BeforeEach
    void legacy() throws IOException {
        database.execute("""
                CREATE TABLE orders (id serial PRIMARY KEY, created_at timestamptz NOT NULL);
                CREATE TABLE lines (order_id integer REFERENCES orders, item text);
                INSERT INTO orders (created_at) VALUES ('2021-06-01Z'), ('2020-01-01Z');
                INSERT INTO lines VALUES (1, 'tea'), (2, 'cup')""");
        Files.writeString(Files.createDirectory(folder.resolve("db")).resolve("keys.yaml"), SPEC);
        changelog("", CHANGE);
    }

    private void changelog(String properties, String changes) throws IOException {
        Files.writeString(folder.resolve("db/changelog.xml"), """
                <databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog"
                    xmlns:ext="http://www.liquibase.org/xml/ns/dbchangelog-ext"
                    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
                    xsi:schemaLocation="http://www.liquibase.org/xml/ns/dbchangelog
                        http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-latest.xsd
                        http://www.liquibase.org/xml/ns/dbchangelog-ext
                        http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-ext.xsd">
                  %s
                  <changeSet id="keys" author="shop">%s</changeSet>
                </databaseChangeLog>""".formatted(properties, changes));
    }

    private void liquibase(Command command) throws Exception {
        try (Liquibase liquibase = new Liquibase(
                "db/changelog.xml", new DirectoryResourceAccessor(folder), new JdbcConnection(database.connect()))) {
            command.run(liquibase);
        }
    }

    private void update() throws Exception {
        liquibase(liquibase -> liquibase.update(""));
    }

    private void assertMigrated() throws Exception {
        assertThat(
                        database.rows(
                                "SELECT item, firnid.id_time(id) = created_at FROM orders JOIN lines ON order_id = id ORDER BY id"))
                .containsExactly("cup|t", "tea|t");
        assertThat(database.rows("SELECT id FROM databasechangelog")).containsExactly("keys");
        try (Connection connection = database.connect()) {
            MigrationEngine engine = new MigrationEngine(connection, RunOptions.DEFAULT);
            assertThat(engine.verify(engine.migratedTables()).problems()).isEmpty();
        }
    }

    @Test
    void updateMigratesAndRollbackReverts() throws Exception {
        changelog("", "<ext:firnidMigrate path='keys.yaml' relativeToChangelogFile='true' dropPublicIds='true'/>");
        update();
        assertMigrated();

        liquibase(liquibase -> liquibase.rollback(1, ""));
        assertThat(database.rows(ROWS)).isEqualTo(OLD_ROWS);
        assertThat(database.rows(
                        "SELECT attname FROM pg_attribute WHERE attrelid = 'orders'::regclass AND attname = 'token'"))
                .isEmpty();
        assertThat(database.rows("SELECT id FROM databasechangelog")).isEmpty();
    }

    private void prepare(Progress progress) throws SQLException {
        try (Connection connection = database.connect()) {
            Migrator.on(connection).prepare(Rekey.fromFile(folder.resolve("db/keys.yaml")), progress);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "<sql>SELECT 1</sql>"})
    void tablesTooLargeForAStartAreCutOverOncePreparedAndCanBeRolledBack(String neighbour) throws Exception {
        changelog("", "<ext:firnidMigrate path='db/keys.yaml' maxRows='3' patience='5s'/>" + neighbour);
        assertThatThrownBy(this::update).hasStackTraceContaining("firnid prepare");

        prepare(Progress.NONE);
        String file = database.text(
                "SELECT relfilenode FROM pg_class WHERE relname ~ ('^firnid_copy_' || 'orders'::regclass::oid || '_') AND relkind = 'r'");
        update();
        assertMigrated();
        assertThat(database.text(FILE)).as("the table was not rewritten").isEqualTo(file);
        if (neighbour.isEmpty()) {
            liquibase(liquibase -> liquibase.rollback(1, ""));
            assertThat(database.rows(ROWS)).isEqualTo(OLD_ROWS);
        }
    }

    @Test
    void anIncompletePreparationIsRefusedAndACompleteOneIsPrintedAsItsCutover() throws Exception {
        assertThatThrownBy(() -> prepare((number, total, step) -> {
                    if (step.description().startsWith("index")) {
                        throw new IllegalStateException("stopped");
                    }
                }))
                .hasMessage("stopped");
        assertThatThrownBy(this::update).hasStackTraceContaining("is not complete");

        prepare(Progress.NONE);
        String file = database.text(
                "SELECT relfilenode FROM pg_class WHERE relname ~ ('^firnid_copy_' || 'orders'::regclass::oid || '_') AND relkind = 'r'");
        StringWriter script = new StringWriter();
        liquibase(liquibase -> liquibase.update("", script));
        assertThat(database.rows(ROWS)).isEqualTo(OLD_ROWS);
        database.execute(script.toString());
        assertMigrated();
        assertThat(database.text(FILE)).isEqualTo(file);
    }

    @Test
    void aBlockerRefusesUntilItIsAccepted() throws Exception {
        database.execute("ALTER TABLE lines ADD CHECK (order_id <> 7)");
        assertThatThrownBy(this::update).hasStackTraceContaining("can be accepted as key-literal");
        changelog("", "<ext:firnidMigrate path='db/keys.yaml' accept='broken-function; key-literal;'/>");
        update();
        assertMigrated();
    }

    @Test
    void theScriptsOfUpdateSqlAndRollbackSqlChangeNothingUntilTheyAreRun() throws Exception {
        assertThatThrownBy(() -> liquibase(liquibase -> liquibase.futureRollbackSQL(new StringWriter())))
                .hasStackTraceContaining("cannot be written beforehand");

        StringWriter forward = new StringWriter();
        liquibase(liquibase -> liquibase.update("", forward));
        assertThat(database.rows(ROWS)).isEqualTo(OLD_ROWS);
        database.execute(forward.toString());
        assertMigrated();

        StringWriter back = new StringWriter();
        liquibase(liquibase -> liquibase.rollback(1, "", back));
        assertMigrated();
        database.execute(back.toString());
        assertThat(database.rows(ROWS)).isEqualTo(OLD_ROWS);
    }

    @Test
    void theChecksumFollowsWhatTheFileDeclaresAndNothingElse() throws Exception {
        update();
        assertThat(database.text("SELECT md5sum FROM databasechangelog"))
                .isEqualTo("9:58707c75840e2dfd55ade6a47a0f0aec");

        Files.writeString(
                folder.resolve("moved.yaml"),
                "# Moved.\r\ntables: {orders: {publicId: token, created-at: created_at}}");
        changelog("", "<ext:firnidMigrate path='moved.yaml' lockTimeout='5s' maxRows='10'/>");
        liquibase(Liquibase::validate);

        Files.writeString(folder.resolve("moved.yaml"), SPEC.replace("token", "code"));
        assertThatThrownBy(() -> liquibase(Liquibase::validate)).hasStackTraceContaining("check sum");
    }

    @Test
    void theChangelogsPropertiesGiveTheLayout() throws Exception {
        changelog("""
                <property name="firnid.layout" value="datacenters"/>
                <property name="firnid.region" value="EU"/>
                <property name="FIRNID_REGIONS_EU" value="3"/>""", CHANGE);
        update();
        assertThat(Layout.DATACENTERS.decode(database.number("SELECT min(id) FROM orders")))
                .isEqualTo(new IdParts(Instant.parse("2020-01-01T00:00:00Z"), 3, 31, 0));
    }

    @Test
    void aLaterFailureInItsChangesetUndoesARunInPlace() throws Exception {
        changelog("", CHANGE + "<sql>SELECT 1 / 0</sql>");
        assertThatThrownBy(this::update).hasStackTraceContaining("division by zero");
        assertThat(database.rows(ROWS)).isEqualTo(OLD_ROWS);
    }

    @Test
    void tablesAreFoundInLiquibasesDefaultSchema() throws Exception {
        database.execute(
                "CREATE SCHEMA sales; ALTER TABLE orders SET SCHEMA sales; CREATE TABLE public.orders (LIKE sales.orders INCLUDING ALL)");
        liquibase(liquibase -> {
            liquibase.getDatabase().setDefaultSchemaName("sales");
            StringWriter script = new StringWriter();
            liquibase.update("", script);
            assertThat(script.toString()).contains("\"sales\".\"orders\"").doesNotContain("\"public\".\"orders\"");
        });
        liquibase(liquibase -> {
            liquibase.getDatabase().setDefaultSchemaName("sales");
            liquibase.update("");
        });
        assertThat(database.rows("SELECT legacy_id FROM sales.orders ORDER BY id"))
                .containsExactly("2", "1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "|has no path",
                "path='keys.yaml'|keys.yaml was not found",
                "path='db/changelog.xml'|db/changelog.xml, line ",
                "path='db/keys.yaml' maxrows='1'|has no attribute",
                "path='db/keys.yaml' lockTimeout='5'|with its unit"
            })
    void aMistakeIsNamedAndChangesNothing(String attributes, String cause) throws Exception {
        changelog("", "<ext:firnidMigrate " + (attributes == null ? "" : attributes) + "/>");
        assertThatThrownBy(this::update).hasStackTraceContaining(cause);
        assertThat(database.rows(ROWS)).isEqualTo(OLD_ROWS);
    }

    @ParameterizedTest
    @CsvSource({"set-null, 0", "keep, 1"})
    void aRollbackIsToldWhatBecomesOfOrphans(String choice, long kept) throws Exception {
        database.execute("CREATE TABLE notes (order_id bigint)");
        Files.writeString(folder.resolve("db/keys.yaml"), SPEC + "    referenced-by: [notes.order_id]\n");
        update();
        database.execute("INSERT INTO notes VALUES (firnid.next_id())");
        assertThatThrownBy(() -> liquibase(liquibase -> liquibase.rollback(1, "")))
                .hasStackTraceContaining("1 row with an orphan");
        changelog("", "<ext:firnidMigrate path='db/keys.yaml' rollbackOrphans='" + choice + "'/>");
        liquibase(liquibase -> liquibase.rollback(1, ""));
        assertThat(database.rows(ROWS)).isEqualTo(OLD_ROWS);
        assertThat(database.number("SELECT count(order_id) FROM notes")).isEqualTo(kept);
    }
}
