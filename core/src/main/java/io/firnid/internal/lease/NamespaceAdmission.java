package io.firnid.internal.lease;

import io.firnid.ConfigurationException;
import io.firnid.internal.Node;
import io.firnid.lease.NamespaceRecord;
import io.firnid.lease.StoreView;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/** Decides what a namespace's record must say before a node may hold a lease in it. Pure. */
final class NamespaceAdmission {
    private NamespaceAdmission() {}

    /**
     * Returns the stored record if it will do, or else the one to write over it.
     *
     * @param joinedBefore whether this node has seen the record earlier, so that its absence means a loss
     * @param sawLoss whether this node knows of a write that the store has lost, whatever the store says of its history
     */
    static NamespaceRecord required(Node node, StoreView view, long storeTime, boolean joinedBefore, boolean sawLoss) {
        NamespaceRecord stored = view.namespace();
        NamespaceRecord old =
                stored != null ? stored : new StoredNamespace(0, node.layout(), false, Map.of(), "", 0, 0);
        if (old.used() && !old.layout().equals(node.layout())) {
            throw new ConfigurationException(
                    "The namespace " + node.namespace() + " has the layout " + old.layout() + ", but this node has "
                            + node.layout() + ", and their IDs could collide. Set firnid.layout to the first.");
        }
        long reach = Math.max(old.reach(), node.leaseDuration().toMillis() + StoreClock.MAX_LEAD);

        // Claims may have been lost. None of them can have had a ceiling further than the reach beyond the loss.
        long fence = old.fence();
        Instant branchedBy = view.branchedBy();
        if (sawLoss || (old.history().isEmpty() ? joinedBefore : !old.history().equals(view.history()))) {
            fence = Math.max(fence, storeTime + reach);
        } else if (old.history().isEmpty() && branchedBy != null) {
            fence = Math.max(fence, branchedBy.toEpochMilli() + reach);
        }
        Map<String, Integer> regions = regions(node, old.regions());
        NamespaceRecord same =
                new StoredNamespace(old.revision(), node.layout(), true, regions, view.history(), fence, reach);
        return same.equals(stored)
                ? same
                : new StoredNamespace(old.revision() + 1, node.layout(), true, regions, view.history(), fence, reach);
    }

    private static Map<String, Integer> regions(Node node, Map<String, Integer> remembered) {
        Map<String, Integer> merged = new TreeMap<>(remembered);
        node.regions().forEach((name, number) -> {
            remembered.forEach((oldName, oldNumber) -> {
                if (oldName.equals(name) != oldNumber.equals(number)) {
                    throw new ConfigurationException(
                            "The region " + name + " is given the number " + number
                                    + ", but the namespace " + node.namespace() + " remembers " + oldName + " as "
                                    + oldNumber
                                    + ". A region keeps its number for good, even when retired; give a new region a new number.");
                }
            });
            merged.put(name, number);
        });
        return merged;
    }

    /** A node that names no region may keep its lease while a table of regions is rolled out, but not join later. */
    static void requireRegion(Node node, NamespaceRecord namespace) {
        if (node.region() == null && !namespace.regions().isEmpty()) {
            throw new ConfigurationException(
                    "The namespace " + node.namespace() + " has the regions " + new TreeMap<>(namespace.regions())
                            + ", but this node names none. Set firnid.region and firnid.regions.<name>.");
        }
    }
}
