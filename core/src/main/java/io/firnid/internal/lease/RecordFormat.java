package io.firnid.internal.lease;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.internal.UserText;
import io.firnid.lease.LeaseRecord;
import io.firnid.lease.NamespaceRecord;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The stored form of records in ZooKeeper, etcd and the state file: one line of {@code name=value} pairs, joined by
 * {@code &}, with URL-encoded values. It starts with {@code format=1}. Unknown names are ignored, so a store may append
 * pairs of its own; a higher format is refused.
 */
public final class RecordFormat {
    private static final String FORMAT = "1";
    private static final Pattern NUMBERED = Pattern.compile("format=(\\d{1,9})");
    private static final String REGION = "region.";

    private RecordFormat() {}

    static String write(LeaseRecord lease) {
        return new Line()
                .add("datacenter", lease.datacenter())
                .add("machine", lease.machine())
                .add("token", lease.token())
                .add("stamp", lease.stamp())
                .add("revision", lease.revision())
                .add("ceiling", lease.ceiling())
                .add("holder", lease.holder())
                .add("clock-offset", lease.clockOffset())
                .toString();
    }

    static String write(NamespaceRecord namespace) {
        Line line = new Line()
                .add("revision", namespace.revision())
                .add("layout", namespace.layout())
                .add("used", namespace.used())
                .add("history", namespace.history())
                .add("fence", namespace.fence())
                .add("reach", namespace.reach());
        new TreeMap<>(namespace.regions()).forEach((name, number) -> line.add(REGION + name, number));
        return line.toString();
    }

    /** Appends a number that a store needs beside the record, such as its time to live. */
    public static String with(String line, String name, long value) {
        return line + "&" + name + "=" + value;
    }

    /** A number that was appended by {@link #with}. */
    public static long number(String line, String name) {
        return read(line, fields -> fields.number(name));
    }

    public static LeaseRecord lease(String line) {
        return read(
                line,
                fields -> new StoredLease(
                        Integer.parseInt(fields.text("datacenter")),
                        Integer.parseInt(fields.text("machine")),
                        fields.text("token"),
                        fields.text("stamp"),
                        fields.number("revision"),
                        fields.number("ceiling"),
                        fields.text("holder"),
                        fields.number("clock-offset")));
    }

    public static NamespaceRecord namespace(String line) {
        return read(line, fields -> {
            Map<String, Integer> regions = new HashMap<>();
            fields.values().forEach((name, value) -> {
                if (name.startsWith(REGION)) {
                    regions.put(name.substring(REGION.length()), Integer.parseInt(value));
                }
            });
            return new StoredNamespace(
                    fields.number("revision"),
                    Layout.parse(fields.text("layout")),
                    !fields.text("used").equals("false"),
                    regions,
                    fields.text("history"),
                    fields.number("fence"),
                    fields.number("reach"));
        });
    }

    private static <T> T read(String line, Function<ParsedLine, T> reader) {
        // First, since the rest of a later format need not even be readable, and must not be called damaged.
        Matcher format = NUMBERED.matcher(line);
        if (format.lookingAt() && !format.group(1).equals(FORMAT)) {
            throw new ConfigurationException("A lease record has the format " + format.group(1)
                    + ", but this Firnid knows only format " + FORMAT + ". Upgrade Firnid.");
        }
        try {
            Map<String, String> values = new HashMap<>();
            for (String pair : line.split("&", -1)) {
                String[] parts = pair.split("=", 2);
                values.put(parts[0], parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
            }
            ParsedLine fields = new ParsedLine(values);
            if (!fields.text("format").equals(FORMAT)) {
                throw new IllegalArgumentException("Its format is no number.");
            }
            return reader.apply(fields);
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(
                    "The lease record " + UserText.quote(line) + " is damaged. Restore it; or stop"
                            + " every node, wait until the clock has passed the last ID issued, and delete it.",
                    e);
        }
    }

    private record ParsedLine(Map<String, String> values) {
        String text(String name) {
            String value = values.get(name);
            if (value == null) {
                throw new IllegalArgumentException("It has no " + name + ".");
            }
            return value;
        }

        long number(String name) {
            return Long.parseLong(text(name));
        }
    }

    private static final class Line {
        private final StringJoiner pairs = new StringJoiner("&").add("format=" + FORMAT);

        Line add(String name, Object value) {
            pairs.add(name + "=" + URLEncoder.encode(value.toString(), UTF_8));
            return this;
        }

        @Override
        public String toString() {
            return pairs.toString();
        }
    }
}
