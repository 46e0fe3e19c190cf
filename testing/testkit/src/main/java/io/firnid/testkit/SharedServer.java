package io.firnid.testkit;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.ds.PGSimpleDataSource;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** The one server on which a JVM's tests create their databases. It lasts until the JVM ends. */
final class SharedServer {
    private static final String VARIABLE = "FIRNID_TEST_DB_URL";
    private static final String OTHER_SESSIONS =
            "SELECT FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()";
    static final PGSimpleDataSource ADMIN = start();

    private SharedServer() {}

    private static PGSimpleDataSource start() {
        PGSimpleDataSource admin = new PGSimpleDataSource();
        String url = System.getenv(VARIABLE);
        String origin;
        if (url != null && !url.isBlank()) {
            try {
                admin.setUrl(url.strip());
            } catch (IllegalArgumentException quotesThePassword) {
                throw new IllegalStateException(
                        VARIABLE + " must look like jdbc:postgresql://host:5432/postgres?user=name&password=secret.");
            }
            origin = VARIABLE;
        } else if (DockerClientFactory.instance().isDockerAvailable()) {
            PostgreSQLContainer container = new PostgreSQLContainer("postgres:17");
            container.start();
            admin.setUrl(container.getJdbcUrl());
            admin.setUser(container.getUsername());
            admin.setPassword(container.getPassword());
            origin = "Testcontainers";
        } else {
            PrivateServer server = PrivateServer.start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> closeWhenUnused(server)));
            admin = server.admin();
            origin = "embedded PostgreSQL";
        }
        System.out.println("Test database: " + origin + ", port " + admin.getPortNumbers()[0]);
        return admin;
    }

    /** Gives other shutdown hooks, such as Spring's, five seconds to release their leases and disconnect. */
    private static void closeWhenUnused(PrivateServer server) {
        try (server;
                Connection connection = server.admin().getConnection();
                Statement statement = connection.createStatement()) {
            for (int i = 0; i < 100 && statement.executeQuery(OTHER_SESSIONS).next(); i++) {
                Thread.sleep(50);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
