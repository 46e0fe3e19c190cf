package io.firnid.lease;

import io.firnid.Layout;
import java.util.Map;

/**
 * What a store keeps for a set of nodes whose IDs must not collide. Immutable.
 *
 * @param revision rises with each write; what a compare-and-set compares
 * @param layout the layout of its IDs
 * @param used whether IDs may have been made; until then the layout can change
 * @param regions every region that ever had a datacenter number
 * @param history the {@link StoreView#history} under which the record was last checked; empty if never
 * @param fence new claims start above this time, in milliseconds since 1970; 0 if nothing was ever lost
 * @param reach the furthest, in milliseconds, that any node may set a ceiling beyond the store's time
 */
public record NamespaceRecord(
        long revision,
        Layout layout,
        boolean used,
        Map<String, Integer> regions,
        String history,
        long fence,
        long reach) {
    /** Copies the regions. */
    public NamespaceRecord {
        regions = Map.copyOf(regions);
    }
}
