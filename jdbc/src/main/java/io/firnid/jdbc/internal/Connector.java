package io.firnid.jdbc.internal;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Gets connections within a bound from a data source that may block for ever. Each attempt has a thread of its own. One
 * that is overdue stays in the race, since it may only be slow, but does not keep the next from starting, since it may
 * have met a server that will never answer. For one thread.
 */
final class Connector {
    /** With this many attempts stuck, only every sixth call starts another. */
    private static final int MANY_ATTEMPTS = 16;

    private static final int CALLS_PER_FURTHER_ATTEMPT = 6;

    /** A connection, and the side pool that was made for it, if any. */
    record Opened(Connection connection, @Nullable SidePool sidePool) {
        void close() {
            // The pool goes first, or it would replace the connection.
            if (sidePool != null) {
                sidePool.close();
            }
            try {
                connection.close();
            } catch (SQLException alreadyBroken) {
                // There is nothing left to free.
            }
        }
    }

    private final DataSource given;
    private final List<CompletableFuture<Opened>> attempts = new ArrayList<>();
    private int calls;

    Connector(DataSource given) {
        this.given = given;
    }

    Opened open() throws SQLException {
        attempts.removeIf(CompletableFuture::isCompletedExceptionally);
        if (attempts.size() < MANY_ATTEMPTS || ++calls % CALLS_PER_FURTHER_ATTEMPT == 0) {
            attempts.add(attempt());
        }
        try {
            Opened first = (Opened) CompletableFuture.anyOf(attempts.toArray(CompletableFuture<?>[]::new))
                    .get(LeaseConnection.TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
            attempts.removeIf(attempt -> !attempt.isCompletedExceptionally() && first.equals(attempt.getNow(null)));
            abandon();
            return first;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e.getCause());
        } catch (TimeoutException e) {
            throw new SQLTimeoutException(
                    "The data source gave no connection within " + LeaseConnection.TIMEOUT_MILLIS + " ms.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("The thread was interrupted while it connected.", e);
        }
    }

    private CompletableFuture<Opened> attempt() {
        CompletableFuture<Opened> attempt = new CompletableFuture<>();
        Thread thread = new Thread(
                () -> {
                    try {
                        attempt.complete(connect());
                    } catch (SQLException | RuntimeException | LinkageError e) {
                        attempt.completeExceptionally(e);
                    }
                },
                "firnid-connect");
        thread.setDaemon(true);
        thread.start();
        return attempt;
    }

    private Opened connect() throws SQLException {
        SidePool sidePool = PgJdbc.visible("com.zaxxer.hikari.HikariDataSource") ? SidePool.beside(given) : null;
        if (sidePool == null) {
            return new Opened(given.getConnection(), null);
        }
        try {
            return new Opened(sidePool.getConnection(), sidePool);
        } catch (SQLException | RuntimeException e) {
            sidePool.close();
            throw e;
        }
    }

    /** Closes whatever the attempts still under way come to. */
    void abandon() {
        for (CompletableFuture<Opened> attempt : attempts) {
            var unused = attempt.thenAccept(Opened::close);
        }
        attempts.clear();
    }
}
