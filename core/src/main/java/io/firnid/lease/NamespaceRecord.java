package io.firnid.lease;

import io.firnid.Layout;
import io.firnid.internal.lease.RecordFormat;
import java.util.Map;

/**
 * What a store keeps for a set of nodes whose IDs must not collide. Immutable, and equal to another with the same fields.
 *
 * <p>Only Firnid implements it, and later releases may add fields. So a store keeps the {@link #text}, and compares the
 * {@link #revision}.
 */
public interface NamespaceRecord {
    /**
     * Reads what {@link #text} wrote, in this release or an earlier one.
     *
     * @throws io.firnid.ConfigurationException if the text is damaged, or its format is from a later release
     */
    static NamespaceRecord parse(String text) {
        return RecordFormat.namespace(text);
    }

    /** The whole record as one line of ASCII, which carries the version of its format. */
    String text();

    /** Rises with each write; what a compare-and-set compares. */
    long revision();

    /** The layout of its IDs. */
    Layout layout();

    /** Whether IDs may have been made. Until then the layout can change. */
    boolean used();

    /** Every region that ever had a datacenter number. */
    Map<String, Integer> regions();

    /** The {@link StoreView#history} under which the record was last checked; empty if never. */
    String history();

    /** New claims start above this time, in milliseconds since 1970; 0 if nothing was ever lost. */
    long fence();

    /** The furthest, in milliseconds, that any node may set a ceiling beyond the store's time. */
    long reach();
}
