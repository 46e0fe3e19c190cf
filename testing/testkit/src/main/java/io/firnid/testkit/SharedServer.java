package io.firnid.testkit;

import org.postgresql.ds.PGSimpleDataSource;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** The one server on which a JVM's tests create their databases. It lasts until the JVM ends. */
final class SharedServer {
    private static final String VARIABLE = "FIRNID_TEST_DB_URL";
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
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
            admin = server.admin();
            origin = "embedded PostgreSQL";
        }
        System.out.println("Test database: " + origin + ", port " + admin.getPortNumbers()[0]);
        return admin;
    }
}
