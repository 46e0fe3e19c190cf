package io.firnid.migrations.internal.survey;

import io.firnid.migrations.internal.model.Reference;
import java.util.HashSet;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The different values that were sampled in one location, as far as they could be keys. Zero and less often stand for no row. */
final class SampledValues {
    private static final int MAX_VALUES = 200;
    private static final Pattern NUMBER = Pattern.compile("(\\d{1,19})(?:\\.0*)?");
    private static final Pattern UUID_TEXT = Pattern.compile(Reference.UUID_TEXT);
    private static final Pattern NONE = Pattern.compile("|-\\d+");
    private static final Pattern COMMA = Pattern.compile("[,;]");
    private static final Pattern BRACKET = Pattern.compile("[\\[\\]{}\"]");

    final NavigableSet<Long> numbers = new TreeSet<>();
    final Set<String> uuids = new TreeSet<>();
    private final Set<String> others = new HashSet<>();

    /** Whether the location may hold more than was read. */
    boolean partial;

    /** Whether a search for more was cut short. */
    boolean cutShort;

    /** Whether a number came up twice. */
    boolean repeats;

    void add(String text) {
        if (size() < MAX_VALUES) {
            addFound(text);
        } else {
            partial = true;
        }
    }

    /** Adds a value that was searched for, however many there are already. */
    void addFound(String text) {
        String value = text.strip();
        Matcher number = NUMBER.matcher(value);
        // Nineteen digits fit an unsigned long, and come out negative if they are too many for a key.
        long parsed = number.matches() ? Long.parseUnsignedLong(number.group(1)) : -1;
        if (parsed > 0) {
            repeats |= !numbers.add(parsed);
        } else if (UUID_TEXT.matcher(value).matches()) {
            uuids.add(value.replace("-", "").toLowerCase(Locale.ROOT));
        } else if (parsed < 0 && !NONE.matcher(value).matches()) {
            others.add(value);
        }
    }

    /** Adds the elements of {@code 1,2} or {@code ["1", "2"]}. */
    void addList(String text) {
        COMMA.splitAsStream(BRACKET.matcher(text).replaceAll("")).forEach(this::add);
    }

    /** How many could be keys. */
    int size() {
        return numbers.size() + uuids.size();
    }

    /** Whether it holds nothing at all. */
    boolean isEmpty() {
        return size() == 0 && others.isEmpty();
    }

    /** Whether few of its values are neither numbers nor UUIDs. */
    boolean isUniform() {
        return 10 * others.size() <= size();
    }
}
