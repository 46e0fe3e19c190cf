package io.firnid;

import io.firnid.internal.UserText;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the ordinal of a StatefulSet's pod. */
final class PodOrdinal {
    private static final Pattern POD_NAME = Pattern.compile("[a-z0-9.-]+-(0|[1-9][0-9]{0,6})");

    private PodOrdinal() {}

    static int in(Map<String, String> environment, int offset) {
        // The downward API leaves the variable empty where the cluster sets no pod-index label.
        String index = environment.getOrDefault("POD_INDEX", "");
        if (!index.isBlank()) {
            return shift(UserText.number("POD_INDEX", index), offset);
        }
        String name = environment.getOrDefault("POD_NAME", "");
        if (name.isBlank()) {
            throw new ConfigurationException("Neither POD_INDEX nor POD_NAME is set, and a host name is not trusted."
                    + " In the StatefulSet, set POD_NAME from the field metadata.name.");
        }
        return of(name, offset);
    }

    static int of(String podName, int offset) {
        Matcher name = POD_NAME.matcher(UserText.strip(podName));
        if (!name.matches()) {
            throw new ConfigurationException("The pod name " + UserText.quote(podName)
                    + " does not end in an ordinal, as app-3 does. Run in a StatefulSet, or lease the machine ID.");
        }
        return shift(Integer.parseInt(name.group(1)), offset);
    }

    private static int shift(int ordinal, int offset) {
        if (ordinal < 0 || offset < 0 || ordinal > Integer.MAX_VALUE - offset) {
            throw new ConfigurationException("The ordinal " + ordinal + " with the offset " + offset
                    + " is no machine ID. Use small numbers from 0 up.");
        }
        return ordinal + offset;
    }
}
