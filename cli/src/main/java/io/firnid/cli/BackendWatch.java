package io.firnid.cli;

import io.firnid.FirnidException;
import io.firnid.migrations.internal.run.Backend;
import io.firnid.migrations.internal.sql.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Says for whom a run waits, and how far a long statement has come. The run's own connection is busy then, so this opens a
 * second one, once the run has lasted for two seconds.
 */
final class BackendWatch implements AutoCloseable {
    private static final String SERVER = "SELECT extract(epoch FROM pg_catalog.pg_postmaster_start_time())::text";
    private static final int REPEAT_SECONDS = 30;

    private final CountDownLatch over = new CountDownLatch(1);
    private final ProgressLines progress;
    private final Thread thread;

    BackendWatch(Connection watched, Supplier<Connection> connect, ProgressLines progress) throws SQLException {
        this.progress = progress;
        long pid = new Database(watched).number("SELECT pg_catalog.pg_backend_pid()");
        String server = new Database(watched).text(SERVER);
        thread = new Thread(() -> watch(connect, server, pid), "firnid-watch");
        thread.setDaemon(true);
        thread.start();
    }

    private void watch(Supplier<Connection> connect, String server, long pid) {
        try {
            if (!over.await(2, TimeUnit.SECONDS)) {
                try (Connection connection = connect.get()) {
                    Database database = new Database(connection);
                    if (!database.text(SERVER).equals(server)) {
                        throw new SQLException("it reached another server");
                    }
                    connection.setNetworkTimeout(Runnable::run, 30_000);
                    poll(database, pid);
                }
            }
        } catch (SQLException | FirnidException e) {
            if (over.getCount() > 0) {
                progress.say(
                        "The second connection, which watches this run's waits, has failed. `firnid status` shows them too.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void poll(Database database, long pid) throws SQLException, InterruptedException {
        String said = "";
        int repeats = 0;
        do {
            Backend backend = Backend.of(database, pid).orElse(new Backend("", "", 0));
            String who = backend.waitsFor().replaceAll(" \\(.*?\\)", "");
            repeats = who.equals(said) ? repeats + 1 : 0;
            said = who;
            if (!who.isEmpty() && repeats % REPEAT_SECONDS == 0) {
                progress.say("Waiting for " + backend.waitsFor() + ".");
            } else if (who.isEmpty() && !backend.progress().isEmpty()) {
                progress.serverProgress(backend.progress());
            }
        } while (!over.await(1, TimeUnit.SECONDS));
    }

    @Override
    public void close() {
        over.countDown();
        try {
            thread.join(1000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
