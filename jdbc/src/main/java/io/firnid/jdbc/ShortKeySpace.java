package io.firnid.jdbc;

import io.firnid.internal.text.Digits;
import io.firnid.jdbc.internal.ShortKeyStore;
import java.lang.System.Logger.Level;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The short keys of one name and length. Get one from {@link ShortKeys#space}. Threads may share it. */
public final class ShortKeySpace {
    private static final System.Logger LOG = System.getLogger(ShortKeySpace.class.getName());

    /** Blocks start small and double, so that a process which stops early wastes few keys. */
    private static final int FIRST_BLOCK = 16;

    private static final int LARGEST_BLOCK = 1024;

    /** A tenth of the space stays free, so that these many draws all miss with a chance below 2^-150. */
    private static final int FEWEST_CANDIDATES = 64;

    private static final int ROUNDS = 16;

    private final ShortKeyStore store;
    private final String name;
    private final int length;
    private final long capacity;
    private final SecureRandom random = new SecureRandom();
    private final ReentrantLock lock = new ReentrantLock();
    private final Queue<String> block = new ArrayDeque<>();
    private int blockSize = FIRST_BLOCK;
    private boolean warned;

    ShortKeySpace(ShortKeyStore store, String name, int length) {
        this.store = store;
        this.name = name;
        this.length = length;
        this.capacity = LongStream.range(0, length).reduce(1, (keys, place) -> keys * Digits.BASE);
    }

    /**
     * A key that nobody has had or will get. Most calls touch no database; the others wait a few seconds at most.
     *
     * @throws ShortKeyException if nine tenths of the space are reserved, or the database does not answer
     */
    public String next() {
        ShortKeyStore.acquire(lock);
        try {
            if (block.isEmpty()) {
                reserve();
            }
            return block.remove();
        } finally {
            lock.unlock();
        }
    }

    /** How many keys of this length there are. */
    public long capacity() {
        return capacity;
    }

    /**
     * The share of the keys that all nodes together have reserved, from 0 to 1, read from the database. It is also the
     * most that a guess can be likely to hit one.
     */
    public double fullness() {
        return (double) store.reserved(name, length) / capacity;
    }

    private void reserve() {
        long most = capacity * 9 / 10;
        // In a tiny space, no node may sit on more than a thousandth of it.
        long wanted = Math.max(1, Math.min(blockSize, capacity / 1000));
        for (int round = 0; round < ROUNDS; round++) {
            String[] candidates = Stream.generate(this::draw)
                    .limit(Math.max(wanted, FEWEST_CANDIDATES))
                    .toArray(String[]::new);
            ShortKeyStore.Reservation reservation = store.reserve(name, length, candidates, wanted, most);
            warnOnceIfHalfFull(reservation.total());
            if (block.addAll(reservation.keys())) {
                blockSize = Math.min(LARGEST_BLOCK, blockSize * 2);
                return;
            }
            if (reservation.total() >= most) {
                throw new ShortKeyException(
                        usage(reservation.total()) + " No more are handed out. Raise the length; old keys stay valid.",
                        null);
            }
        }
        throw new ShortKeyException(
                "The short key space " + name + " has no free key of " + length + " characters, though its count says"
                        + " so. Add keys to firnid.short_keys only through firnid.adopt_short_keys.",
                null);
    }

    private String draw() {
        return Digits.SORTABLE.write(random.nextLong(capacity)).substring(Digits.KEY_LENGTH - length);
    }

    private void warnOnceIfHalfFull(long reserved) {
        if (!warned && reserved >= capacity / 2) {
            warned = true;
            LOG.log(Level.WARNING, usage(reserved) + " At nine tenths it refuses. Raise the length.");
        }
    }

    private String usage(long reserved) {
        return "The short key space " + name + " has reserved " + reserved + " of its " + capacity + " keys of "
                + length + " characters.";
    }
}
