package io.firnid.migrations.internal.spec;

import static io.firnid.migrations.internal.sql.SqlText.join;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Where a request was written, so that a remedy can give the very line to add there. */
public enum RequestSyntax {
    JAVA,
    COMMAND_LINE,
    SPEC_FILE;

    /**
     * The line that gives an option.
     *
     * @param option as a spec file spells it
     * @param values none for a flag; a name; or a column, its type column and a type
     */
    public String line(String option, List<String> values) {
        String value = values.size() == 3
                ? values.get(0) + ":" + values.get(1) + "=" + values.get(2)
                : String.join("", values);
        boolean plain = value.matches("[\\w.]+(?::\\w+=[\\w.]+)?");
        return switch (this) {
            case JAVA ->
                "."
                        + Pattern.compile("-(.)")
                                .matcher(option)
                                .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT))
                        + "(" + join(values, RequestSyntax::quoted) + ")";
            case COMMAND_LINE ->
                "--" + option
                        + (values.isEmpty() ? "" : plain ? " " + value : " '" + value.replace("'", "'\\''") + "'");
            case SPEC_FILE ->
                option + ": "
                        + (values.isEmpty()
                                ? "true"
                                : "[" + (plain && values.size() == 1 ? value : quoted(value)) + "]");
        };
    }

    /** Several lines as a message shows them. In a spec file each stands alone. */
    public String shown(List<String> lines) {
        return "`" + String.join(this == JAVA ? "" : this == COMMAND_LINE ? " " : "` and `", lines) + "`";
    }

    /** Java and YAML read this alike. */
    private static String quoted(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}
