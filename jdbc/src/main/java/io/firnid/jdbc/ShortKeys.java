package io.firnid.jdbc;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import io.firnid.internal.text.ShortKeyFormat;
import io.firnid.jdbc.internal.ShortKeyStore;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;

/**
 * Random keys for short links. A key is committed to a unique index in the {@code firnid} schema before it is handed
 * out, so no two callers ever get the same one, whichever node they are on and whatever crashes. Threads may share it.
 *
 * <p>Keys are reserved in blocks, on a connection of its own, and a restart wastes the rest of a block. Keep a unique index
 * on your own column too: after a failover that loses a reservation, another node could draw one of its keys by chance, and
 * a cloned process repeats the rest of its block.
 */
public final class ShortKeys implements AutoCloseable {
    private static final int LONGEST = 10;

    private final ShortKeyStore store;
    private final Map<String, ShortKeySpace> spaces = new ConcurrentHashMap<>();

    private ShortKeys(ShortKeyStore store) {
        this.store = store;
    }

    /**
     * Connects, and installs the {@code firnid} schema if it is missing. Reservations use one connection of their own,
     * got as {@link PostgresLeases#in} describes, so they never join a caller's transaction or wait for its pool.
     *
     * @throws ShortKeyException if the database does not answer
     */
    public static ShortKeys open(DataSource dataSource) {
        return new ShortKeys(new ShortKeyStore(dataSource));
    }

    /** The keys of 7 characters under this name. */
    public ShortKeySpace space(String name) {
        return space(name, ShortKeyFormat.DEFAULT_LENGTH);
    }

    /**
     * The keys of this length under this name. Keys are unique within a name, so a column must draw on only one.
     *
     * @throws ConfigurationException unless the length is 1 to 10 and the name is up to 63 lower-case letters, digits,
     *     hyphens and underscores
     */
    public ShortKeySpace space(String name, int length) {
        if (length < 1 || length > LONGEST) {
            throw new ConfigurationException("A short key cannot have " + length + " characters. Use 1 to " + LONGEST
                    + ", or a public ID if it must be hard to guess.");
        }
        return spaces.computeIfAbsent(
                name + "/" + length,
                unused -> new ShortKeySpace(store, UserText.name("The name of a short key space", name), length));
    }

    /** Frees the connection. Keys that were reserved but not handed out are never used. */
    @Override
    public void close() {
        store.close();
    }
}
