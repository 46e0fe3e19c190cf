package io.firnid.lease;

import io.firnid.internal.lease.RecordFormat;

/**
 * What a store keeps for one machine ID. Immutable, and equal to another with the same fields.
 *
 * <p>Only Firnid implements it, and later releases may add fields. So a store keeps the {@link #text}, files it under
 * the datacenter and machine, and compares the {@link #stamp}.
 */
public interface LeaseRecord {
    /**
     * Reads what {@link #text} wrote, in this release or an earlier one.
     *
     * @throws io.firnid.ConfigurationException if the text is damaged, or its format is from a later release
     */
    static LeaseRecord parse(String text) {
        return RecordFormat.lease(text);
    }

    /** The whole record as one line of ASCII, which carries the version of its format. */
    String text();

    /** The datacenter number. */
    int datacenter();

    /** The machine ID. */
    int machine();

    /** Random, and fresh for each claim. */
    String token();

    /** Random, and fresh for each write; what a compare-and-set compares. */
    String stamp();

    /** Rises with each write. */
    long revision();

    /** The last millisecond since 1970 that anyone has been allowed to put in an ID. */
    long ceiling();

    /** The last holder's process and host, for people to read. */
    String holder();

    /** How many milliseconds that holder's clock was ahead of the store's. */
    long clockOffset();
}
