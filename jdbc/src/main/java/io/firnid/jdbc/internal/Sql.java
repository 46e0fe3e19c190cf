package io.firnid.jdbc.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** The one place where names and values become SQL text. */
public final class Sql {
    private Sql() {}

    /** A name in double quotes, which the server takes exactly as it is spelt. */
    public static String identifier(String name) {
        if (name.isEmpty() || name.indexOf('\0') >= 0) {
            throw new ConfigurationException(UserText.quote(name) + " cannot be a name in PostgreSQL. Correct it.");
        }
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A string constant that means the same whatever {@code standard_conforming_strings} is. */
    public static String literal(String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.indexOf('\\') < 0 ? quoted : "E" + quoted.replace("\\", "\\\\");
    }

    /** The text of a script that lies beside a class. Another module must open that package to this one. */
    public static String resource(Class<?> beside, String name) {
        try (InputStream in = Objects.requireNonNull(beside.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
