package io.firnid;

import io.firnid.internal.lease.WitnessStatus;

/**
 * One way in which Firnid notices that a lease store has lost writes, as in a failover or a restore. Any witness that
 * notices raises the fence, which holds new leases back until they cannot repeat an ID. Immutable. Only Firnid
 * implements it.
 */
public interface Witness {
    /** For a lease store to describe a witness of its own. */
    static Witness of(String name, boolean working, String description) {
        return new WitnessStatus(name, working, description);
    }

    /** A short name in lower case, such as {@code timeline}. */
    String name();

    /** Whether it works on this store. */
    boolean working();

    /** What it notices; or, if it does not work, why not and what to do. */
    String description();
}
