package io.firnid.jdbc.internal;

import io.firnid.ConfigurationException;
import io.firnid.jdbc.FirnidSchema;
import io.firnid.jdbc.ShortKeyException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;

/** Reservations of short keys, each committed durably on a connection apart from the application's. Threads may share it. */
public final class ShortKeyStore {
    private static final int LONGEST_QUEUE_MILLIS = 3 * LeaseConnection.TIMEOUT_MILLIS;

    /**
     * What one reservation gave.
     *
     * @param keys the candidates that now belong to the caller
     * @param total how many keys of that space and length are reserved, these included
     */
    public record Reservation(List<String> keys, long total) {}

    private final ReentrantLock lock = new ReentrantLock();
    private final LeaseConnection link;
    private boolean closed;

    /** Connects at once, while a pool that is not HikariCP still has a connection to spare. */
    public ShortKeyStore(DataSource dataSource) {
        link = new LeaseConnection(dataSource);
        try {
            use(connection -> {
                String product = connection.getMetaData().getDatabaseProductName();
                if (!PostgresStore.PRODUCT.equals(product)) {
                    throw new ConfigurationException("Short keys are reserved in PostgreSQL, but this database is "
                            + product + ". Give them a PostgreSQL data source.");
                }
                FirnidSchema.install(connection);
                return product;
            });
        } catch (RuntimeException e) {
            link.close();
            throw e;
        }
    }

    public Reservation reserve(String space, int length, String[] candidates, long wanted, long most) {
        return use(connection -> PostgresStore.transact(
                connection,
                "SELECT * FROM firnid._reserve_short_keys(?::text, ?::integer, ?::text[], ?::bigint, ?::bigint)",
                row -> new Reservation(
                        List.of((String[]) row.getArray("granted").getArray()), row.getLong("total")),
                new Object[] {space, length, candidates, wanted, most}));
    }

    public long reserved(String space, int length) {
        return use(connection -> PostgresStore.transact(
                connection,
                "SELECT coalesce(max(reserved), 0) FROM firnid.short_key_spaces WHERE space = ? AND length = ?",
                row -> row.getLong(1),
                new Object[] {space, length}));
    }

    private <T> T use(LeaseConnection.ConnectionCallback<T> work) {
        acquire(lock);
        try {
            if (closed) {
                throw new ShortKeyException("These short keys were closed. Open them again.", null);
            }
            return onceMoreIfCutOff(work);
        } catch (SQLException e) {
            throw new ShortKeyException(
                    "PostgreSQL did not serve short keys: " + PostgresStore.firstLine(e)
                            + " Check that the primary is up and that this role can reach it.",
                    e);
        } finally {
            lock.unlock();
        }
    }

    /** The connection may have died while idle. If the first attempt did commit, its keys are merely never used. */
    private <T> T onceMoreIfCutOff(LeaseConnection.ConnectionCallback<T> work) throws SQLException {
        try {
            return link.use(work);
        } catch (SQLException e) {
            String state = String.valueOf(e.getSQLState());
            if (e instanceof SQLTimeoutException || !(state.startsWith("08") || state.startsWith("57P"))) {
                throw e;
            }
            return link.use(work);
        }
    }

    /** Takes a lock whose holder may be waiting for the database. */
    public static void acquire(ReentrantLock lock) {
        try {
            if (!lock.tryLock() && !lock.tryLock(LONGEST_QUEUE_MILLIS, TimeUnit.MILLISECONDS)) {
                throw new ShortKeyException(
                        "Another thread has waited " + LONGEST_QUEUE_MILLIS + " ms for PostgreSQL to reserve short"
                                + " keys. Check that the primary is up.",
                        null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ShortKeyException("The thread was interrupted while it waited for a short key.", e);
        }
    }

    public void close() {
        lock.lock();
        try {
            closed = true;
            link.close();
        } finally {
            lock.unlock();
        }
    }
}
