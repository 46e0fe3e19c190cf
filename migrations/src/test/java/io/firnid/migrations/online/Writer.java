package io.firnid.migrations.online;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One instance of the application. It keeps to its own lane of rows, so no other writer can make it fail, and it never
 * retries. Closing it rethrows its first failure.
 */
final class Writer implements AutoCloseable {
    private final Release release;
    private final int lane;
    private final Random random;
    private final Connection connection;
    private final AtomicLong commits = new AtomicLong();
    private final CompletableFuture<Void> running;
    private volatile boolean stopping;

    private record Row(long key, String name) {}

    Writer(Shop shop, Release release, int lane) throws SQLException {
        this.release = release;
        this.lane = lane;
        this.random = new Random(lane);
        this.connection = shop.owner.getConnection();
        connection.setAutoCommit(false);
        this.running = CompletableFuture.runAsync(this::write, work -> new Thread(work).start());
    }

    /** Returns once every kind of write has been made again. */
    void awaitWrites() throws InterruptedException {
        long wanted = commits.get() + 7;
        while (commits.get() < wanted && !running.isDone()) {
            Thread.sleep(10);
        }
        running.getNow(null);
    }

    private void write() {
        try (connection) {
            while (!stopping) {
                transact((int) (commits.get() % 6));
                connection.commit();
                commits.incrementAndGet();
                Thread.sleep(8);
            }
        } catch (SQLException | InterruptedException e) {
            throw new IllegalStateException(release + " writer failed", e);
        }
    }

    private void transact(int kind) throws SQLException {
        String name = UUID.randomUUID().toString();
        Row customer = any("customers");
        switch (kind) {
            case 0, 1 -> {
                long added = one(
                        "INSERT INTO customers (name, lane, <referrer>, referrer) VALUES (?, ?, ?, ?) RETURNING <key>",
                        name,
                        lane,
                        customer.key,
                        customer.name);
                long order = one(
                        "INSERT INTO orders (name, lane, <customer>, customer) VALUES (?, ?, ?, ?) RETURNING <key>",
                        name,
                        lane,
                        added,
                        name);
                one(
                        "INSERT INTO watches (<customer>, <order>, customer, \"order\") VALUES (?, ?, ?, ?) RETURNING 1",
                        customer.key,
                        order,
                        customer.name,
                        name);
            }
            case 2 ->
                one(
                        "UPDATE orders SET <customer> = ?, customer = ? WHERE <key> = ? RETURNING 1",
                        customer.key,
                        customer.name,
                        any("orders").key);
            case 3 ->
                one(
                        "UPDATE customers SET <referrer> = ?, referrer = ? WHERE <key> = ? RETURNING 1",
                        customer.key,
                        customer.name,
                        any("customers").key);
            case 4 ->
                one(
                        "UPDATE customers SET <referrer> = NULL, referrer = NULL WHERE <key> = ? RETURNING 1",
                        customer.key);
            default -> one("DELETE FROM customers WHERE <key> = ? RETURNING 1", customer.key);
        }
    }

    private Row any(String table) throws SQLException {
        String query = "SELECT <key>, name FROM " + table + " WHERE lane = ? LIMIT 1 OFFSET ?";
        try (PreparedStatement statement = prepare(query, lane, random.nextInt(50));
                ResultSet row = statement.executeQuery()) {
            assertThat(row.next()).isTrue();
            return new Row(row.getLong(1), row.getString(2));
        }
    }

    private long one(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(sql, values);
                ResultSet row = statement.executeQuery()) {
            assertThat(row.next()).as(sql).isTrue();
            return row.getLong(1);
        }
    }

    private PreparedStatement prepare(String sql, Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(release.sql(sql));
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    @Override
    public void close() {
        stopping = true;
        running.join();
    }
}
