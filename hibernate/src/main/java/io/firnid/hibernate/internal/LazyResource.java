package io.firnid.hibernate.internal;

import io.firnid.LeaseException;
import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/**
 * Something of a factory's that needs the database, and is opened by the first call for it. After a failure the next
 * call tries again. Threads may share it.
 */
final class LazyResource<T extends AutoCloseable> {
    private static final System.Logger LOG = System.getLogger(LazyResource.class.getName());
    private static final int WAIT_SECONDS = 60;

    interface ResourceOpener<T> {
        /** The session is the caller's, or null if there is none. */
        T open(@Nullable SharedSessionContractImplementor session);
    }

    private final ReentrantLock opening = new ReentrantLock();
    private volatile @Nullable ResourceOpener<T> opener;
    private volatile @Nullable T opened;
    private volatile boolean closed;

    void openWith(ResourceOpener<T> opener) {
        this.opener = opener;
    }

    /** Opens it now, if the factory has a use for it. */
    void openEarly() {
        if (opener != null) {
            var unused = get(null);
        }
    }

    T get(@Nullable SharedSessionContractImplementor session) {
        T current = opened;
        return current != null ? current : open(session);
    }

    private T open(@Nullable SharedSessionContractImplementor session) {
        ResourceOpener<T> how = opener;
        if (how == null) {
            throw FirnidServices.notDiscovered();
        }
        lock();
        try {
            T current = opened;
            if (current == null) {
                current = how.open(session);
                opened = current;
                if (closed) {
                    close();
                }
            }
            return current;
        } finally {
            opening.unlock();
        }
    }

    private void lock() {
        try {
            if (!opening.tryLock(WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw new LeaseException("Another thread has been opening the source of keys for " + WAIT_SECONDS
                        + " s. The log says what it waits for; try again when it has finished.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LeaseException("The thread was interrupted while another opened the source of keys.", e);
        }
    }

    /** It does not wait for a thread that is opening: that thread closes what it opened. */
    void close() {
        closed = true;
        T current = opened;
        try {
            if (current != null) {
                current.close();
            }
        } catch (Exception e) {
            LOG.log(Level.WARNING, "The source of keys failed to close.", e);
        }
    }
}
