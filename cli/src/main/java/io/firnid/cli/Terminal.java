package io.firnid.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All that the command knows of the world besides its arguments. Results go to {@code out}, the rest to {@code err}. */
record Terminal(
        InputStream in, PrintWriter out, PrintWriter err, Map<String, String> environment, boolean interactive) {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\n]]");

    /** Not through {@code System.out}, which hides a full disk or a closed pipe. */
    static Terminal system() {
        return new Terminal(
                System.in,
                new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                System.getenv(),
                errIsTerminal());
    }

    /** Java can ask only about standard input and output, so where the system tells of standard error, that counts. */
    @SuppressWarnings("SystemConsoleNull") // null on Java 17 when there is no terminal
    private static boolean errIsTerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts/|tty).*");
        } catch (IOException | UnsupportedOperationException e) {
            return System.console() != null;
        }
    }

    void say(String text) {
        out.println(printable(text));
    }

    void warn(String text) {
        err.println(printable(text));
        err.flush();
    }

    /** A heading and its items, or nothing if there are none. */
    void list(String heading, List<String> items) {
        if (!items.isEmpty()) {
            say("\n" + heading + ":");
            items.forEach(item -> say(item(item)));
        }
    }

    /** The same, cut short after a number of items. */
    void list(String heading, List<String> items, int limit) {
        list(heading, items.subList(0, Math.min(limit, items.size())));
        if (items.size() > limit) {
            say("  and " + Formats.count(items.size() - limit) + " more, which --verbose shows.");
        }
    }

    static String item(String text) {
        return "  - " + text.replace("\n", "\n    ");
    }

    /** Text as a POSIX shell must be given it, for a command that the reader may paste. */
    static String argument(String text) {
        return text.matches("[\\w.:/@+=,-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    /** Columns as wide as their widest cell. */
    void table(List<String> headings, Stream<List<String>> body) {
        List<List<String>> rows = Stream.concat(Stream.of(headings), body).toList();
        int[] widths = IntStream.range(0, headings.size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column).replace('\n', '?');
                line.append(cell).append(" ".repeat(widths[column] - cell.length() + 2));
            }
            say(line.toString().stripTrailing());
        }
    }

    /** Names from a database must not be able to steer the terminal. */
    static String printable(String text) {
        return CONTROL.matcher(text).replaceAll("?");
    }
}
