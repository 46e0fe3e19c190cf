package io.firnid.lease;

/**
 * What a store keeps for one machine ID. Immutable. Times are milliseconds since 1970.
 *
 * @param datacenter the datacenter number
 * @param machine the machine ID
 * @param token random, and fresh for each claim
 * @param stamp random, and fresh for each write; what a compare-and-set compares
 * @param revision rises with each write
 * @param ceiling the last millisecond that anyone has been allowed to put in an ID
 * @param holder the last holder's process and host, for people to read
 * @param clockOffset how many milliseconds that holder's clock was ahead of the store's
 */
public record LeaseRecord(
        int datacenter,
        int machine,
        String token,
        String stamp,
        long revision,
        long ceiling,
        String holder,
        long clockOffset) {}
