package io.firnid.migrations.internal.sql;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds SQL text. */
public final class Text {
    private static final int NAME_BYTES = 63;
    private static final Pattern HOLE = Pattern.compile("<([a-z_]+)>");

    private Text() {}

    /**
     * Replaces each {@code <name>} in one pass, so that nothing in a value is taken for a hole. Values are not
     * indented: a line break in one may lie inside a quoted name.
     */
    public static String fill(String template, Object... namesAndValues) {
        Map<Object, Object> values = new HashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            values.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        return HOLE.matcher(template.stripTrailing())
                .replaceAll(hole -> Matcher.quoteReplacement(
                        requireNonNull(values.get(hole.group(1)), hole.group()).toString()));
    }

    /** Dollar-quotes a body with a tag that it does not contain. */
    public static String quoted(String body) {
        String tag = "$firnid$";
        for (int i = 1; body.contains(tag); i++) {
            tag = "$firnid" + i + "$";
        }
        return tag + "\n" + body.stripTrailing() + "\n" + tag;
    }

    /** An anonymous PL/pgSQL block. */
    public static String block(String body) {
        return "DO " + quoted(body);
    }

    /** A block that runs the statement which a text expression spells, if that is not NULL. */
    public static String dynamic(String expression) {
        return block("DECLARE\n  command text := " + expression
                + ";\nBEGIN\n  IF command IS NOT NULL THEN EXECUTE command; END IF;\nEND");
    }

    /** The stem, shortened at a character's edge so that with the suffix it is a name PostgreSQL keeps whole. */
    public static String name(String stem, String suffix) {
        return shortened(stem, NAME_BYTES - bytes(suffix)) + suffix;
    }

    /** The longest start of a text that has at most this many bytes. */
    public static String shortened(String text, int limit) {
        String kept = text;
        while (bytes(kept) > limit) {
            kept = kept.substring(0, kept.offsetByCodePoints(kept.length(), -1));
        }
        return kept;
    }

    /** Whether PostgreSQL would keep the name whole. */
    public static boolean fits(String name) {
        return bytes(name) <= NAME_BYTES;
    }

    private static int bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }
}
