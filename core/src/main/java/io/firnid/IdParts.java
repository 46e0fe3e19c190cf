package io.firnid;

import java.time.Instant;

/**
 * The fields of one ID. Immutable.
 *
 * @param time when the ID was made, to the millisecond
 * @param datacenter the number of the region that made it, or 0 in a layout without datacenter bits
 * @param machine the machine ID that made it
 * @param sequence its place among that machine's IDs of that millisecond, which need not start at 0
 */
public record IdParts(Instant time, int datacenter, int machine, int sequence) {}
