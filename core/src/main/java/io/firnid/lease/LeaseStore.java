package io.firnid.lease;

import io.firnid.Witness;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the records of the lease protocol. A store reads, compares-and-sets and times expiry; it decides nothing.
 *
 * <p>A write returns {@code true} only once it is durable, and a read sees every write that has. Records are never
 * deleted, not even on expiry. Every call ends within a few seconds: a store that cannot answer throws {@link
 * io.firnid.LeaseException}, and the write may then still take effect. A write fails if the
 * store's {@linkplain StoreView#history history} has changed since this instance last read. One thread at a time uses an
 * instance.
 */
public interface LeaseStore extends AutoCloseable {
    /** Reads a namespace and all of its leases. The records need not be from one instant. */
    StoreView read(String namespace);

    /** Reads a namespace and at most one lease. */
    StoreView read(String namespace, int datacenter, int machine);

    /**
     * Atomically replaces the namespace's record, if its revision is still the expected one's.
     *
     * @param expected the record as read, or null if there must be none
     */
    boolean write(String namespace, @Nullable NamespaceRecord expected, NamespaceRecord next);

    /**
     * Atomically replaces a lease's record, if its stamp is still the expected one's, and restarts its expiry.
     *
     * @param expected the record as read, or null if there must be none
     * @param timeToLive how long the lease counts as live; zero for a release
     */
    boolean write(String namespace, @Nullable LeaseRecord expected, LeaseRecord next, Duration timeToLive);

    /** How this store comes to change its history, as of the last read. It does not ask the server. */
    default List<Witness> witnesses() {
        return List.of();
    }

    /** Frees the connection. The records stay. */
    @Override
    void close();
}
