package io.firnid.jdbc.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Gets connections within a bound. Each attempt has a thread of its own, and the driver's timeouts end it wherever Firnid
 * can set them. One that is slow stays in the race, but does not keep the next from starting, since it may have met a
 * server that will never answer. For one thread.
 */
final class ConnectionRace {
    private static final int ATTEMPTS_PER_CALL = 2;
    private static final long HEAD_START = MILLISECONDS.toNanos(LeaseConnection.TIMEOUT_MILLIS) / ATTEMPTS_PER_CALL;

    /** After a timeout the driver tries once more, without TLS, and HikariCP then sleeps for a second. */
    private static final long LONGEST_ATTEMPT = MILLISECONDS.toNanos(2L * LeaseConnection.TIMEOUT_MILLIS + 2000);

    /** Only a pool without timeouts leaves this many attempts stuck. Further ones then start far apart. */
    private static final int MANY_ATTEMPTS = 16;

    private static final long PAUSE_AFTER_MANY = SECONDS.toNanos(30);

    /** A connection, and the side pool that was made for it, if any. */
    record Opened(Connection connection, @Nullable SidePool sidePool) {
        void close() {
            try {
                connection.close();
            } catch (SQLException alreadyBroken) {
                // There is nothing left to free.
            }
            if (sidePool != null) {
                sidePool.close();
            }
        }
    }

    private final DataSource given;
    private final List<ConnectionAttempt> racing = new ArrayList<>();
    private final List<ConnectionAttempt> abandoned = new ArrayList<>();

    ConnectionRace(DataSource given) {
        this.given = given;
    }

    Opened open() throws SQLException {
        try {
            for (int round = 0; round < ATTEMPTS_PER_CALL; round++) {
                ConnectionAttempt winner = race();
                if (winner != null) {
                    racing.remove(winner);
                    abandonTheRace();
                    return winner.result.get();
                }
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("The thread was interrupted while it connected.", e);
        }
        throw new SQLTimeoutException("The data source gave no connection within " + LeaseConnection.TIMEOUT_MILLIS
                + " ms."
                + (racing.size() < MANY_ATTEMPTS ? "" : " Its attempts never end: set socketTimeout in its JDBC URL."));
    }

    /** Returns an attempt that has succeeded, or null if none does in time. Only the newest one's failure is news. */
    private @Nullable ConnectionAttempt race() throws ExecutionException, InterruptedException {
        long start = System.nanoTime();
        racing.removeIf(ConnectionAttempt::failed);
        if (racing.stream().noneMatch(ConnectionAttempt::succeeded)
                && (racing.size() < MANY_ATTEMPTS || start - newest().started >= PAUSE_AFTER_MANY)) {
            racing.add(new ConnectionAttempt(given));
        }
        ConnectionAttempt newest = newest();
        while (true) {
            for (ConnectionAttempt attempt : racing) {
                if (attempt.succeeded()) {
                    return attempt;
                }
            }
            if (newest.failed()) {
                newest.result.get();
            }
            racing.removeIf(attempt -> !attempt.equals(newest) && attempt.failed());
            try {
                CompletableFuture.anyOf(
                                racing.stream().map(attempt -> attempt.result).toArray(CompletableFuture<?>[]::new))
                        .exceptionally(seenInTheNextPass -> false)
                        .get(start + HEAD_START - System.nanoTime(), NANOSECONDS);
            } catch (TimeoutException overdue) {
                return null;
            }
        }
    }

    private ConnectionAttempt newest() {
        return racing.get(racing.size() - 1);
    }

    private void abandonTheRace() {
        racing.forEach(ConnectionAttempt::abandon);
        abandoned.addAll(racing);
        abandoned.removeIf(attempt -> !attempt.thread.isAlive());
        racing.clear();
    }

    /** Waits for the attempts still under way to end, and closes whatever they come to. */
    void close() {
        abandonTheRace();
        try {
            for (ConnectionAttempt attempt : abandoned) {
                NANOSECONDS.timedJoin(attempt.thread, attempt.started + LONGEST_ATTEMPT - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static final class ConnectionAttempt {
        final CompletableFuture<Opened> result = new CompletableFuture<>();
        final long started = System.nanoTime();
        final Thread thread;

        /** An interrupt ends a wait in the queue of the user's pool, but would cut a side pool's shutdown short. */
        private volatile boolean interruptible;

        ConnectionAttempt(DataSource given) {
            thread = new Thread(() -> run(given), "firnid-connect");
            thread.setDaemon(true);
            thread.start();
        }

        private void run(DataSource given) {
            try {
                result.complete(connect(given));
            } catch (SQLException | RuntimeException | LinkageError e) {
                result.completeExceptionally(e);
            }
        }

        private Opened connect(DataSource given) throws SQLException {
            SidePool sidePool = PgJdbc.visible("com.zaxxer.hikari.HikariDataSource") ? SidePool.beside(given) : null;
            if (sidePool == null) {
                interruptible = true;
                return new Opened(DriverTimeouts.on(given).getConnection(), null);
            }
            try {
                return new Opened(sidePool.getConnection(), sidePool);
            } catch (SQLException | RuntimeException e) {
                sidePool.close();
                throw e;
            }
        }

        boolean failed() {
            return result.isCompletedExceptionally();
        }

        boolean succeeded() {
            return result.isDone() && !failed();
        }

        void abandon() {
            var unused = result.thenAccept(Opened::close);
            if (interruptible) {
                thread.interrupt();
            }
        }
    }
}
