package io.firnid.migrations.internal.spec;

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

    @Override
    public String toString() {
        return "layout " + layout + ", namespace " + namespace + ", datacenter " + datacenter;
    }
}
