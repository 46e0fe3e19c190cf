package io.firnid.migrations.internal.sql;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQL text with holes such as {@code <table>}, which are filled by name. */
public final class Template {
    private static final Pattern HOLE = Pattern.compile("<([a-z_]+)>");

    private final String text;
    private final Map<String, Object> values = new HashMap<>();

    private Template(String text) {
        this.text = text.stripTrailing();
    }

    public static Template of(String text) {
        return new Template(text);
    }

    public Template with(String hole, Object value) {
        values.put(hole, value);
        return this;
    }

    public Template with(Map<String, ?> valuesByHole) {
        values.putAll(valuesByHole);
        return this;
    }

    /**
     * Fills every hole in one pass, so that nothing in a value is taken for a hole. Values are not indented, since a line
     * break in one may lie inside a quoted name.
     */
    public String fill() {
        return HOLE.matcher(text).replaceAll(hole -> {
            Object value = values.get(hole.group(1));
            if (value == null) {
                throw new IllegalStateException("No value was given for " + hole.group() + " in: " + text);
            }
            return Matcher.quoteReplacement(value.toString());
        });
    }
}
