package io.firnid.internal;

import io.firnid.ClockPolicy;
import io.firnid.ConfigurationException;
import io.firnid.Layout;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One generator's checked configuration. {@code pinned} is null where any free machine ID will do. */
public record Node(
        Layout layout,
        String namespace,
        @Nullable String region,
        Map<String, Integer> regions,
        @Nullable Integer pinned,
        Duration leaseDuration,
        InstantSource clock,
        ClockPolicy clockPolicy,
        Duration maxClockWait) {
    public static final String DEFAULT_NAMESPACE = "default";

    public Node {
        UserText.name("The namespace", namespace);
        datacenter(layout, region, regions);
        if (pinned != null && pinned >= layout.databaseMachine()) {
            throw new ConfigurationException("The machine ID " + pinned + " is outside the layout " + layout
                    + ". Use 0 to " + (layout.databaseMachine() - 1) + "; the two above are reserved.");
        }
        requireWithin("The lease duration", leaseDuration, Duration.ofMillis(100), Duration.ofHours(1));
        requireWithin("The longest clock wait", maxClockWait, Duration.ZERO, Duration.ofMinutes(1));
    }

    public int datacenter() {
        return region == null ? 0 : regions.getOrDefault(region, 0);
    }

    /** Checks a table of regions, and returns the given region's number. */
    static int datacenter(Layout layout, @Nullable String region, Map<String, Integer> regions) {
        Map<Integer, String> names = new HashMap<>();
        new TreeMap<>(regions).forEach((name, number) -> {
            UserText.name("A region's name", name);
            if (number < 0 || number >> layout.datacenterBits() != 0) {
                throw new ConfigurationException(
                        "The region " + name + " has the number " + number + ", but the layout "
                                + layout + " has " + layout.datacenterBits() + " datacenter bits. Use 0 to "
                                + ((1 << layout.datacenterBits()) - 1) + ", or a layout such as datacenters.");
            }
            String other = names.put(number, name);
            if (other != null) {
                throw new ConfigurationException("The regions " + other + " and " + name + " both have the number "
                        + number + ". Give each its own.");
            }
        });
        if (region == null && regions.isEmpty()) {
            return 0;
        }
        Integer number = region == null ? null : regions.get(region);
        if (number == null) {
            throw new ConfigurationException(
                    "This node's region is " + (region == null ? "not set" : UserText.quote(region))
                            + ", and the table of regions is " + new TreeMap<>(regions)
                            + ". Set firnid.region to a name that has a number in firnid.regions.<name>.");
        }
        return number;
    }

    private static void requireWithin(String what, Duration value, Duration least, Duration most) {
        if (value.compareTo(least) < 0 || value.compareTo(most) > 0) {
            throw new ConfigurationException(what + " cannot be " + value + ". Use " + least + " to " + most + ".");
        }
    }
}
