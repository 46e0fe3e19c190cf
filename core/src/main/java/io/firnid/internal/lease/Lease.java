package io.firnid.internal.lease;

import io.firnid.lease.LeaseRecord;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** What a node knows of its own claim. Times are milliseconds since 1970. Only the renewer touches it. */
final class Lease {
    private static final int REMEMBERED_STAMPS = 1024;

    final int machine;
    final String token;

    /** The ceiling found at the claim. Everything up to it belongs to earlier holders. */
    final long floor;

    /** The highest ceiling that the store has acknowledged; the floor until it has acknowledged the claim. */
    long ceiling;

    /** No earlier than this, by the store's time, can anyone else take the machine ID. */
    long safeUntil = Long.MIN_VALUE;

    /** The revision of the last acknowledged write, or of the record found at the claim. */
    long revision;

    /** The namespace's fence at the last acknowledged write. */
    private long fence;

    /** The stamp of the last acknowledged write, and of later ones whose reply was lost. */
    private final Deque<String> stamps = new ArrayDeque<>();

    Lease(int machine, String token, long floor, long revision) {
        this.machine = machine;
        this.token = token;
        this.floor = floor;
        this.ceiling = floor;
        this.revision = revision;
    }

    void sending(LeaseRecord record) {
        if (stamps.size() == REMEMBERED_STAMPS) {
            stamps.removeFirst();
        }
        stamps.addLast(record.stamp());
    }

    void acknowledged(LeaseRecord record, long newSafeUntil, long newFence) {
        stamps.clear();
        stamps.addLast(record.stamp());
        revision = record.revision();
        ceiling = record.ceiling();
        safeUntil = newSafeUntil;
        fence = newFence;
    }

    /**
     * Whether the store has lost a write that it acknowledged to this node, and no fence has been raised over that
     * write since. Whoever writes the record later, its revision and ceiling never fall below this lease's.
     */
    boolean lostUnnoticed(@Nullable LeaseRecord stored, long storedFence) {
        boolean acknowledged = safeUntil != Long.MIN_VALUE;
        boolean lost = stored == null || stored.revision() < revision || stored.ceiling() < ceiling;
        return acknowledged && lost && (storedFence <= fence || storedFence < ceiling);
    }

    /**
     * Whether the stored record is this node's to write over. One with this token but an unknown stamp is either older
     * than the last acknowledged write, which a failover has lost, or the work of a clone of this process.
     */
    boolean owns(LeaseRecord stored) {
        return stored.token().equals(token) && (stamps.contains(stored.stamp()) || stored.revision() < revision);
    }
}
