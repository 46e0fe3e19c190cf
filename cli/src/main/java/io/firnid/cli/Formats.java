package io.firnid.cli;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;

/** Times, counts and sizes as the command prints them, the same in every locale and zone. */
final class Formats {
    private static final DateTimeFormatter MILLIS =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private Formats() {}

    static String time(Instant time) {
        return MILLIS.format(time);
    }

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Names, with only the number of those after the twentieth. */
    static String shortList(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(20, names.size())))
                + (names.size() > 20 ? " and " + count(names.size() - 20) + " more" : "");
    }

    static String seconds(long millis) {
        return String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
    }

    static String duration(Duration duration) {
        return String.format(
                Locale.ROOT, "%d:%02d:%02d", duration.toHours(), duration.toMinutesPart(), duration.toSecondsPart());
    }

    static String percent(double share) {
        return share > 0 && share < 0.001 ? "<0.1%" : String.format(Locale.ROOT, "%.1f%%", share * 100);
    }

    static String bytes(long bytes) {
        double size = bytes;
        for (String unit : List.of("bytes", "kB", "MB", "GB")) {
            if (size < 10_240) {
                return Math.round(size) + " " + unit;
            }
            size /= 1024;
        }
        return Math.round(size) + " TB";
    }
}
