package io.firnid.faults.processes;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.contract.Trial;
import io.firnid.testkit.PrivateServer;
import io.firnid.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A server as a hosted service offers it: the role {@code app} owns the database {@code shop}, and has no other right. */
record HostedDatabase(PrivateServer server) {
    static HostedDatabase start(Trial trial) throws SQLException {
        PrivateServer server = trial.keep(PrivateServer.start());
        try (Connection connection = DriverManager.getConnection(Store.url(server.port()));
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE ROLE app LOGIN");
            statement.execute("CREATE DATABASE shop OWNER app");
        }
        return new HostedDatabase(server);
    }

    static String url(int port, String role) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/shop?user=" + role;
    }

    int port() {
        return server.port();
    }

    HostedDatabase hidingItsIdentity() throws SQLException {
        run("postgres", "REVOKE EXECUTE ON FUNCTION pg_current_wal_lsn(), pg_control_system() FROM PUBLIC");
        return this;
    }

    /** Returns the first value, if the statement has any. */
    String run(String role, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url(port(), role));
                Statement statement = connection.createStatement()) {
            if (!statement.execute(sql)) {
                return "";
            }
            try (ResultSet row = statement.getResultSet()) {
                return row.next() ? row.getString(1) : "";
            }
        }
    }

    /** Copies the database with pg_dump and psql, as its owner. */
    void dumpInto(HostedDatabase target, String... options) throws IOException, InterruptedException {
        Path dump = Files.createTempFile("firnid-dump", ".sql");
        try {
            client("pg_dump", List.of(options), "--exclude-schema=pg_catalog", "--file=" + dump);
            target.client("psql", List.of("-X", "--single-transaction", "--set=ON_ERROR_STOP=1"), "--file=" + dump);
        } finally {
            Files.delete(dump);
        }
    }

    private void client(String program, List<String> options, String... more) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Programs.require(program).toString(), "--dbname=postgresql://app@127.0.0.1:" + port() + "/shop"));
        command.addAll(options);
        command.addAll(List.of(more));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        List<String> output = process.inputReader().lines().toList();
        assertThat(process.waitFor()).as("%s said %s", program, output).isZero();
    }
}
