package io.firnid.migrations.internal.request;

import static io.firnid.jdbc.internal.Sql.literal;

import io.firnid.ConfigurationException;
import io.firnid.Layout;

/** The layout, namespace and datacenter that the keys of a migration belong to. */
public record KeySpace(Layout layout, String namespace, int datacenter) {
    public static final KeySpace DEFAULT = new KeySpace(Layout.DEFAULT, "default", 0);

    /** Refuses a datacenter number that the layout has no room for. */
    public void requireValid() {
        if (datacenter < 0 || datacenter >> layout.datacenterBits() != 0) {
            throw new ConfigurationException(
                    "The datacenter number " + datacenter + " does not fit the layout " + layout + ". Use 0 to "
                            + ((1 << layout.datacenterBits()) - 1) + ", or a layout with more datacenter bits.");
        }
    }

    /** How far the time lies from a key's lowest bit. */
    public int timeShift() {
        return layout.datacenterBits() + layout.machineBits() + layout.sequenceBits();
    }

    /** The datacenter and machine bits of every backfilled key, in place. */
    public long backfillBits() {
        return layout.encode(layout.epoch(), datacenter, layout.backfillMachine(), 0);
    }

    /** The column default that gives a key to a row inserted without one. */
    public String columnDefault() {
        return "firnid.next_id(" + literal(namespace) + ", " + datacenter + ")";
    }

    /** The statement that records the layout as used, and fails if the namespace has another. */
    public String useLayout() {
        return "SELECT firnid.use_layout(" + literal(namespace) + ", "
                + literal(layout.epoch().toString()) + ", "
                + layout.timeBits() + ", " + layout.datacenterBits() + ", " + layout.machineBits() + ", "
                + layout.sequenceBits() + ")";
    }

    @Override
    public String toString() {
        return "layout " + layout + ", namespace " + namespace + ", datacenter " + datacenter;
    }
}
