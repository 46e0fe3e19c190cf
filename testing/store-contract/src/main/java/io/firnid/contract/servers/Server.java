package io.firnid.contract.servers;

/** A server on loopback that a test owns. */
public interface Server extends AutoCloseable {
    /** The port, which stays the same across restarts. */
    int port();

    /** Stops the server and keeps its data. */
    void stop();

    /** Starts the stopped server again, and returns once it listens. */
    void resume();

    /** Stops the server and deletes its data. */
    @Override
    void close();
}
