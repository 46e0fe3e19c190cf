package io.firnid.contract.servers;

import static org.awaitility.Awaitility.await;

import io.firnid.testkit.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A server in a child process, with a folder of its own. Stopping it kills it, so only what it made durable stays. */
final class ServerProcess implements Server {
    /** Ports below the range for outgoing connections, one of which could take a stopped server's port. */
    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(12_000, 30_000));

    interface Setup {
        /** Writes the server's files, and returns its command. */
        List<String> command(Path folder, int port) throws IOException;
    }

    private final int port = freePort();
    private final Path folder;
    private final List<String> command;
    private volatile @Nullable Process process;

    private ServerProcess(Setup setup) throws IOException {
        folder = Files.createTempDirectory("firnid-server");
        command = setup.command(folder, port);
    }

    static Server start(Setup setup) {
        try {
            ServerProcess server = new ServerProcess(setup);
            Runtime.getRuntime().addShutdownHook(new Thread(server::stop));
            server.resume();
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static int freePort() {
        for (int tries = 1; ; tries++) {
            try (ServerSocket probe =
                    new ServerSocket(NEXT_PORT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException taken) {
                if (tries == 1000) {
                    throw new UncheckedIOException(taken);
                }
            }
        }
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public Optional<Path> folder() {
        return Optional.of(folder);
    }

    @Override
    public void resume() {
        Path log = folder.resolve("log");
        try {
            Process started = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            process = started;
            await().dontCatchUncaughtExceptions()
                    .atMost(Duration.ofMinutes(2))
                    .until(() -> !started.isAlive() || listens());
            if (!started.isAlive()) {
                throw new IllegalStateException(command.get(0) + " did not start:\n" + Files.readString(log));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean listens() {
        try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return probe.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    @Override
    public void stop() {
        Process running = process;
        if (running != null) {
            running.destroyForcibly().onExit().orTimeout(1, TimeUnit.MINUTES).join();
        }
    }

    @Override
    public void close() {
        stop();
        Folders.delete(folder);
    }
}
