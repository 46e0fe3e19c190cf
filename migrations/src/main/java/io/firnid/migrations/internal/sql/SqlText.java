package io.firnid.migrations.internal.sql;

import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.stream.Collectors.joining;

import io.firnid.jdbc.internal.Sql;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.zip.CRC32;

/** Builds SQL text. */
public final class SqlText {
    private static final int NAME_BYTES = 63;

    private SqlText() {}

    /** The items' texts, with commas between them. */
    public static <T> String join(Collection<T> items, Function<? super T, String> text) {
        return items.stream().map(text).collect(joining(", "));
    }

    @SafeVarargs
    public static <T> List<T> concat(Collection<? extends T>... parts) {
        List<T> all = new ArrayList<>();
        for (Collection<? extends T> part : parts) {
            all.addAll(part);
        }
        return all;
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

    /** A name may hold a line break, and what follows it must stay a comment. */
    public static String comment(String text) {
        return text.lines().map(line -> "-- " + line + "\n").collect(joining());
    }

    /** SQL that spells a count as "1 row" or "12 rows". */
    public static String rows(String count) {
        return Template.of("(<n> || CASE <n> WHEN 1 THEN ' row' ELSE ' rows' END)")
                .with("n", count)
                .fill();
    }

    /** SQL for a JSON object whose values are all text. */
    public static String json(Map<String, ?> fields) {
        Map<String, ?> sorted = new TreeMap<>(fields);
        return Template.of("jsonb_object(ARRAY[<names>]::text[], ARRAY[<values>]::text[])")
                .with("names", join(sorted.keySet(), Sql::literal))
                .with("values", join(sorted.values(), value -> literal(String.valueOf(value))))
                .fill();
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

    /** A checksum of the parts. Stored names and records hold it, so it never changes. */
    public static long hash(String... parts) {
        CRC32 hash = new CRC32();
        hash.update(String.join("\0", parts).getBytes(StandardCharsets.UTF_8));
        return hash.getValue();
    }

    private static int bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }
}
