package io.firnid.internal;

import io.firnid.ConfigurationException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads values as people type them. {@code what} names the setting in the message for a value that cannot be read. */
public final class UserText {
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,9})(?:\\.(\\d{1,3}))?\\s*([a-z]+)");
    private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_-]{0,62}");
    private static final int LONGEST_QUOTE = 80;

    private UserText() {}

    /** Drops white space of any kind, and a byte order mark, from both ends. */
    public static String strip(String text) {
        int from = 0;
        int to = text.length();
        while (from < to && blank(text.charAt(from))) {
            from++;
        }
        while (from < to && blank(text.charAt(to - 1))) {
            to--;
        }
        return text.substring(from, to);
    }

    private static boolean blank(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF';
    }

    /** Someone's text, made safe for a message or a log: quoted, short, and on one line. */
    public static String quote(CharSequence text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < Math.min(text.length(), LONGEST_QUOTE); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~') {
                quoted.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append(text.length() > LONGEST_QUOTE ? "...\"" : "\"").toString();
    }

    public static int number(String what, String text) {
        try {
            return Integer.parseInt(strip(text));
        } catch (NumberFormatException e) {
            throw unreadable(what, text, "a whole number");
        }
    }

    public static boolean flag(String what, String text) {
        return switch (word(text)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw unreadable(what, text, "true or false");
        };
    }

    /** A constant by its name, in any letter case and with hyphens for underscores. */
    public static <E extends Enum<E>> E choice(String what, String text, Class<E> type) {
        for (E constant : type.getEnumConstants()) {
            if (spelling(constant).equals(word(text).replace('_', '-'))) {
                return constant;
            }
        }
        throw unreadable(
                what,
                text,
                "one of "
                        + Arrays.stream(type.getEnumConstants())
                                .map(UserText::spelling)
                                .toList());
    }

    private static String spelling(Enum<?> constant) {
        return word(constant.name()).replace('_', '-');
    }

    /** {@code 30s} or {@code PT30S}. A bare number is refused, since its unit would be a guess. */
    public static Duration duration(String what, String text) {
        Matcher amount = AMOUNT.matcher(word(text));
        String wanted = "a duration with its unit, such as 500ms, 30s, 2m or PT30S";
        if (!amount.matches()) {
            try {
                return Duration.parse(strip(text));
            } catch (DateTimeException e) {
                throw unreadable(what, text, wanted);
            }
        }
        ChronoUnit unit = switch (amount.group(3)) {
            case "ms", "millis", "millisecond", "milliseconds" -> ChronoUnit.MILLIS;
            case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
            case "m", "min", "mins", "minute", "minutes" -> ChronoUnit.MINUTES;
            case "h", "hour", "hours" -> ChronoUnit.HOURS;
            case "d", "day", "days" -> ChronoUnit.DAYS;
            default -> throw unreadable(what, text, wanted);
        };
        String thousandths = (Objects.requireNonNullElse(amount.group(2), "") + "000").substring(0, 3);
        return unit.getDuration().dividedBy(1000).multipliedBy(Long.parseLong(amount.group(1) + thousandths));
    }

    /** A date, meaning its start in UTC; a time with an offset; or milliseconds since 1970, of 12 or 13 digits. */
    public static Instant instant(String what, String text) {
        String value = strip(text).toUpperCase(Locale.ROOT);
        try {
            if (value.matches("\\d{12,13}")) {
                return Instant.ofEpochMilli(Long.parseLong(value));
            }
            return value.length() <= "2000-01-01".length()
                    ? LocalDate.parse(value).atStartOfDay(ZoneOffset.UTC).toInstant()
                    : OffsetDateTime.parse(iso(value)).toInstant();
        } catch (DateTimeException e) {
            throw unreadable(what, text, "a date such as 2000-01-01, or a time with its offset: 2000-01-01T00:00:00Z");
        }
    }

    /** As {@code psql} and {@code date} print a time: with spaces, and an offset such as {@code +0100} or {@code UTC}. */
    private static String iso(String time) {
        return time.replaceFirst(" ?(UTC|GMT)$", "Z")
                .replaceFirst(" ?([+-]\\d\\d):?(\\d\\d)$", "$1:$2")
                .replace(' ', 'T');
    }

    /** Checks the name of a namespace or a region, which becomes part of a path in some stores. */
    public static String name(String what, String text) {
        if (!NAME.matcher(text).matches()) {
            throw unreadable(what, text, "up to 63 lower-case letters, digits, hyphens and underscores");
        }
        return text;
    }

    /** Stripped, and in lower case. */
    public static String word(String text) {
        return strip(text).toLowerCase(Locale.ROOT);
    }

    private static ConfigurationException unreadable(String what, String text, String wanted) {
        return new ConfigurationException(what + " cannot be " + quote(text) + ". Use " + wanted + ".");
    }
}
