package io.firnid.migrations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.Plan;
import io.firnid.migrations.report.Step;
import io.firnid.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A database with a legacy schema, and short ways to migrate it. */
final class Legacy implements AutoCloseable {
    final TestDatabase db;
    final Connection connection;
    final List<String> notes = new ArrayList<>();
    final List<String> accepted = new ArrayList<>();

    Legacy(String schema) {
        this(TestDatabase.create(), schema);
    }

    Legacy(TestDatabase db, String schema) {
        this.db = db;
        try {
            connection = db.connect();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        execute(schema);
    }

    void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** Each row as text, its columns joined by a bar. */
    List<String> rows(String sql) {
        try {
            return new Database(connection).list(sql, row -> {
                StringJoiner text = new StringJoiner("|");
                for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                    text.add(row.getString(i));
                }
                return text.toString();
            });
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    String text(String sql) {
        return String.join("\n", rows(sql));
    }

    Migrator migrator() {
        return Migrator.on(connection).accept(accepted.toArray(String[]::new));
    }

    List<Rekey> migrated() {
        return Rekey.of(engine().migratedTables());
    }

    String proposeSpec(ZoneId zone) {
        return engine().proposeSpec(zone);
    }

    private MigrationEngine engine() {
        return new MigrationEngine(connection, migrator().options());
    }

    /** Migrates, and requires that a later verification passes too. */
    Plan migrate(Rekey... tables) {
        Plan plan = migrator().migrate(List.of(tables), new Progress() {
            @Override
            public void starting(int number, int total, Step step) {}

            @Override
            public void note(String text) {
                notes.add(text);
            }
        });
        assertThat(migrator().verify(List.of(tables)).problems()).isEmpty();
        return plan;
    }

    void revert() {
        migrator().dropPublicIds(true).revert(migrated(), Progress.NONE);
    }

    /** The same through copies. */
    void revertPrepared(Rekey... tables) {
        Migrator migrator = migrator().dropPublicIds(true).narrow(true);
        List<Rekey> named = tables.length == 0 ? migrated() : List.of(tables);
        migrator.reverting().prepare(named, Progress.NONE);
        assertThat(migrator.revert(named, Progress.NONE).cutover()).isTrue();
    }

    /** The problems of a run that must be refused, as a dry run must be too, without a trace. */
    List<String> refusal(Rekey... tables) {
        Snapshot before = snapshot();
        List<String> planned = catchThrowableOfType(
                        MigrationRefusedException.class, () -> migrator().plan(List.of(tables)))
                .problems();
        List<String> run = catchThrowableOfType(MigrationRefusedException.class, () -> migrate(tables))
                .problems();
        assertThat(run).isEqualTo(planned);
        snapshot().assertSameAs(before);
        return run;
    }

    Snapshot snapshot() {
        return Snapshot.of(this);
    }

    /** Migrates and reverts. In between, the catalog differs only as intended; afterwards nothing differs at all. */
    Plan roundTrip(Runnable whileMigrated, Rekey... tables) {
        Snapshot before = snapshot();
        Plan plan = migrate(tables);
        snapshot().assertMigratedFrom(before, plan);
        whileMigrated.run();
        revert();
        snapshot().assertSameAs(before);
        return plan;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
        db.close();
    }
}
