package io.firnid.contract.servers;

import java.nio.file.Path;
import java.util.Optional;

/** A server on loopback that a test owns. */
public interface Server extends AutoCloseable {
    /** The port, which stays the same across restarts. */
    int port();

    /** Where its files are; empty if they are in a container. */
    default Optional<Path> folder() {
        return Optional.empty();
    }

    /** Stops the server and keeps its data. */
    void stop();

    /** Starts the stopped server again, and returns once it listens. */
    void resume();

    /** Stops the server and deletes its data. */
    @Override
    void close();
}
