package io.firnid.migrations;

import io.firnid.testkit.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Debian's PostgreSQL 15 on loopback. Unlike the embedded one, it has the extension {@code plpgsql_check}. */
final class DebianServer implements AutoCloseable {
    private final Path folder;
    private final int port;

    DebianServer(Path folder) throws IOException, InterruptedException {
        if (!Files.exists(Path.of("/usr/share/postgresql/15/extension/plpgsql_check.control"))) {
            throw Programs.missing("postgresql-15-plpgsql-check", System.getenv());
        }
        this.folder = folder;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        run("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--no-locale");
        run("pg_ctl", "start", "-o", "-F -h 127.0.0.1 -k '' -p " + port);
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres");
    }

    /** PostgreSQL does not run as root, which in a namespace of its own it no longer is. */
    private void run(String program, String... arguments) throws IOException, InterruptedException {
        List<String> command =
                new ArrayList<>(System.getProperty("user.name").equals("root") ? List.of("unshare", "-U") : List.of());
        command.addAll(List.of(
                "/usr/lib/postgresql/15/bin/" + program,
                "-D",
                folder.resolve("data").toString()));
        command.addAll(List.of(arguments));
        Path log = Files.createTempFile(folder, program, ".log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        if (!process.waitFor(90, TimeUnit.SECONDS) || process.exitValue() != 0) {
            process.destroyForcibly();
            throw new IllegalStateException(command + " failed: " + Files.readString(log));
        }
    }

    @Override
    public void close() throws IOException {
        try {
            run("pg_ctl", "stop", "--mode=immediate");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
