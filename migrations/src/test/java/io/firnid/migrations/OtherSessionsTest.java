package io.firnid.migrations;

import static io.firnid.migrations.Shops.SHOP;
import static io.firnid.migrations.Shops.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.migrations.internal.sql.Database;
import io.firnid.migrations.report.Plan;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a run does about sessions with old snapshots, and what the server does about a run that freezes. */
@Tag("thorough")
class OtherSessionsTest {
    private static final List<Rekey> WIDEN = List.of(Rekey.table("shop").widenOnly());

    /** The function's snapshot is that of its call, and it reads the table only once the gate is opened. */
    @AutoClose
    private final Legacy legacy = Shops.with("""
            CREATE FUNCTION report() RETURNS bigint STABLE LANGUAGE plpgsql AS $$
            BEGIN PERFORM pg_advisory_xact_lock(1); RETURN (SELECT count(*) FROM item); END $$""");

    private CompletableFuture<String> startReport() {
        legacy.execute("SELECT pg_advisory_lock(1)");
        CompletableFuture<String> report = CompletableFuture.supplyAsync(
                () -> legacy.db.text("SELECT report()"), work -> new Thread(work).start());
        await(
                "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory')");
        return report;
    }

    private void await(String condition) {
        for (int polls = 0; !legacy.db.text(condition).equals("t"); polls++) {
            assertThat(polls).as(condition).isLessThan(3000);
            LockSupport.parkNanos(20_000_000);
        }
    }

    @Test
    void anOlderSnapshotThatOutlastsTheWaitRefusesTheRunByName() throws Exception {
        CompletableFuture<String> report = startReport();
        String pid = legacy.text(
                "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'");

        try (Connection runner = legacy.db.connect()) {
            assertThatThrownBy(() -> Migrator.on(runner)
                            .lockTimeout(Duration.ofMillis(300))
                            .migrate(WIDEN, Progress.NONE))
                    .isInstanceOf(MigrationRefusedException.class)
                    .hasMessageContainingAll("process IDs " + pid + " (open for", "old-snapshot");
        }
        legacy.execute("SELECT pg_advisory_unlock(1)");
        assertThat(report.join()).isEqualTo("30");
    }

    @Test
    void anOlderSnapshotIsWaitedOutWithNoLockHeld() throws Exception {
        CompletableFuture<String> report = startReport();
        try (Connection runner = legacy.db.connect()) {
            CompletableFuture<Plan> run = CompletableFuture.supplyAsync(
                    () -> Migrator.on(runner).migrate(WIDEN, Progress.NONE), work -> new Thread(work).start());
            await(
                    "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep')");
            legacy.execute("SELECT pg_advisory_unlock(1)");

            assertThat(report.join()).isEqualTo("30");
            assertThat(run.join().nothingToDo()).isFalse();
        }
    }

    @Test
    void aSnapshotThatIsTakenDuringTheRunRefusesItsCommit() throws Exception {
        try (Connection reader = legacy.db.connect()) {
            Progress meanwhile = (number, total, step) -> {
                if (step.description().equals("Rewrite item")) {
                    assertThatCode(() ->
                                    new Database(reader).execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1"))
                            .doesNotThrowAnyException();
                }
            };
            assertThat(refused(() -> legacy.migrator()
                            .lockTimeout(Duration.ofMillis(300))
                            .migrate(WIDEN, meanwhile)))
                    .containsExactly("old-snapshot:sessions");
            assertThat(new Database(reader).number("SELECT count(*) FROM item")).isEqualTo(30);
        }
    }

    /** The connection freezes at the commit that would end the first transaction which has locked the application out. */
    @ParameterizedTest
    @CsvSource({"IN_PLACE, false", "IN_PLACE, true", "PREPARED, false"})
    void theServerEndsAFrozenRunnerAndNothingHasChanged(Shops way, boolean underATool) throws Exception {
        way.begin(legacy.migrator(), SHOP);
        List<String> before = legacy.rows("SELECT id FROM shop ORDER BY 1");
        String locked =
                "EXISTS (SELECT FROM pg_locks WHERE relation = 'shop'::regclass AND mode = 'AccessExclusiveLock' AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))";
        Connection real = legacy.db.connect();
        try (Connection runner = (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("commit")) {
                        await("SELECT NOT " + locked);
                    }
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                })) {
            runner.setAutoCommit(!underATool);
            assertThatThrownBy(() -> {
                        (underATool ? Internals.atStartup(Migrator.on(runner)) : Migrator.on(runner))
                                .migrate(List.of(SHOP), Progress.NONE);
                        runner.commit();
                    })
                    .isInstanceOfAny(MigrationException.class, SQLException.class);
        }
        assertThat(legacy.rows("SELECT id FROM shop ORDER BY 1")).isEqualTo(before);
        legacy.migrate(SHOP);
    }
}
