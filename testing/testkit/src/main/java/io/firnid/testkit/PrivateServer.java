package io.firnid.testkit;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** An embedded PostgreSQL on loopback that one test owns, and so may stop, restart or copy. Threads may share it. */
public final class PrivateServer implements AutoCloseable {
    private final Path folder;
    private final Map<String, String> settings;
    private int port;
    private @Nullable EmbeddedPostgres running;

    private PrivateServer(Map<String, String> settings) {
        this.settings = Map.copyOf(settings);
        try {
            folder = Files.createTempDirectory("firnid-postgres");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts an empty server. */
    public static PrivateServer start() {
        return start(Map.of());
    }

    /** Starts an empty server with the given server settings. */
    public static PrivateServer start(Map<String, String> settings) {
        PrivateServer server = new PrivateServer(settings);
        server.resume();
        return server;
    }

    /** Creates an empty database on this server. */
    public TestDatabase createDatabase() {
        return TestDatabase.on(admin());
    }

    /** The port, which stays the same across restarts. */
    public synchronized int port() {
        return port;
    }

    /** Shuts the server down, ending its sessions and keeping its data. */
    public synchronized void stop() {
        try {
            if (running != null) {
                running.close();
                running = null;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts the server if it is stopped. */
    public synchronized void resume() {
        if (running != null) {
            return;
        }
        EmbeddedPostgres.Builder builder = EmbeddedPostgres.builder()
                .setDataDirectory(folder)
                .setCleanDataDirectory(false)
                .setRegisterShutdownHook(false)
                .setPGStartupWait(Duration.ofSeconds(90))
                .setPort(port);
        settings.forEach(builder::setServerConfig);
        try {
            running = builder.start();
            port = running.getPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Restarts this server and starts a standby from a copy of it. The standby follows only if the settings hold a
     * {@code primary_conninfo}; without one it lags for good. {@code SELECT pg_promote()} promotes it.
     */
    public synchronized PrivateServer startStandby(Map<String, String> standbySettings) {
        Map<String, String> merged = new HashMap<>(settings);
        merged.putAll(standbySettings);
        stop();
        PrivateServer standby = copy(merged);
        try {
            Files.createFile(standby.folder.resolve("standby.signal"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        resume();
        standby.resume();
        return standby;
    }

    /**
     * Starts another server from this one's files, as from a disk snapshot. The copy of a running server, which must be
     * idle, goes through crash recovery. The copy of a stopped one starts as this one would.
     */
    public synchronized PrivateServer startSnapshot() {
        PrivateServer snapshot = copy(settings);
        snapshot.resume();
        return snapshot;
    }

    private PrivateServer copy(Map<String, String> copysSettings) {
        PrivateServer copy = new PrivateServer(copysSettings);
        Folders.copy(folder, copy.folder);
        copy.folder.resolve("postmaster.pid").toFile().delete();
        return copy;
    }

    PGSimpleDataSource admin() {
        PGSimpleDataSource admin = new PGSimpleDataSource();
        admin.setUrl("jdbc:postgresql://127.0.0.1:" + port() + "/postgres");
        admin.setUser("postgres");
        return admin;
    }

    /** Stops the server and deletes its data. */
    @Override
    public synchronized void close() {
        stop();
        Folders.delete(folder);
    }
}
