package io.firnid.testkit;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.postgresql.ds.PGSimpleDataSource;

/** An empty database on a real PostgreSQL, dropped with its roles on close. Threads may share it. */
public final class TestDatabase implements AutoCloseable {
    private final PGSimpleDataSource admin;
    private final String name = uniqueName("firnid_test");
    private final List<String> roles = new CopyOnWriteArrayList<>();

    private TestDatabase(PGSimpleDataSource admin) {
        this.admin = admin;
    }

    /**
     * Creates a database on the server that {@code FIRNID_TEST_DB_URL} names, else in Testcontainers where Docker
     * answers, else on an embedded server. The first call prints which.
     */
    public static TestDatabase create() {
        return on(SharedServer.ADMIN);
    }

    static TestDatabase on(PGSimpleDataSource admin) {
        TestDatabase database = new TestDatabase(admin);
        run(admin, "CREATE DATABASE " + database.name + " TEMPLATE template0 ENCODING 'UTF8'");
        return database;
    }

    /** The database's name. */
    public String name() {
        return name;
    }

    /** The JDBC URL, without credentials. */
    public String url() {
        int port = admin.getPortNumbers()[0];
        return "jdbc:postgresql://" + admin.getServerNames()[0] + ":" + (port == 0 ? 5432 : port) + "/" + name;
    }

    /** The superuser's name. */
    public String user() {
        return Objects.requireNonNullElse(admin.getUser(), System.getProperty("user.name"));
    }

    /** The superuser's password, empty if the server asks for none. */
    public String password() {
        return Objects.requireNonNullElse(admin.getPassword(), "");
    }

    /** A new unpooled data source for the superuser. */
    public PGSimpleDataSource dataSource() {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(url());
        source.setUser(user());
        source.setPassword(password());
        return source;
    }

    /** A new connection as the superuser. */
    public Connection connect() throws SQLException {
        return dataSource().getConnection();
    }

    /** Creates a role that may log in and nothing more, and returns its data source; {@code getUser()} names it. */
    public PGSimpleDataSource createRole() {
        String role = uniqueName("firnid_role");
        String password = uniqueName("secret");
        run(admin, "CREATE ROLE " + role + " LOGIN PASSWORD '" + password + "'");
        roles.add(role);
        PGSimpleDataSource source = dataSource();
        source.setUser(role);
        source.setPassword(password);
        return source;
    }

    /** Runs one or more statements as the superuser. */
    public void execute(String sql) {
        run(dataSource(), sql);
    }

    /** Runs a query and returns each row as text, its columns joined by {@code |}. */
    public List<String> rows(String sql, Object... parameters) {
        try (Connection connection = connect();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            List<String> rows = new ArrayList<>();
            try (ResultSet result = statement.executeQuery()) {
                while (result.next()) {
                    StringJoiner row = new StringJoiner("|");
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(result.getString(i));
                    }
                    rows.add(row.toString());
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** The only row of a query, as {@link #rows} spells it. */
    public String text(String sql, Object... parameters) {
        List<String> rows = rows(sql, parameters);
        if (rows.size() != 1) {
            throw new IllegalStateException("Expected one row but got " + rows.size() + " from: " + sql);
        }
        return rows.get(0);
    }

    /** The only value of a query, as a whole number. */
    public long number(String sql, Object... parameters) {
        return Long.parseLong(text(sql, parameters));
    }

    @Override
    public void close() {
        run(admin, "DROP DATABASE IF EXISTS " + name + " WITH (FORCE)");
        roles.forEach(role -> run(admin, "DROP ROLE IF EXISTS " + role));
    }

    private static String uniqueName(String prefix) {
        return prefix + "_" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    }

    private static void run(PGSimpleDataSource source, String sql) {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }
}
