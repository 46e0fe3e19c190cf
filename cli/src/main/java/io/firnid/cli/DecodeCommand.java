package io.firnid.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import io.firnid.ConfigurationException;
import io.firnid.MalformedIdException;
import io.firnid.internal.Settings;
import io.firnid.internal.UserText;
import io.firnid.internal.text.SecretSettings;
import io.firnid.text.KeyRing;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "decode",
        header = "Show an ID's time and fields, and its other spellings.",
        description = {
            "A key does not say which layout made it, so give --layout or --url unless yours is the default.",
            "%nExample:",
            "  firnid decode 738529527931269425"
        },
        footer = {
            "%nMore examples:",
            "  firnid decode --layout twitter 1541815603606036480",
            "  psql -Atc 'SELECT id FROM orders' | firnid decode --layout database --json"
        })
final class DecodeCommand extends Subcommand {
    private static final String SECRETS = "FIRNID_SECRETS_";
    private static final int LONGEST_LINE = 10_000;

    /** An ID as it is copied from a list, a query or JSON. */
    private static final Pattern WRAPPED = Pattern.compile("(?s)([\"']?)(.*?)\\1[,;]?");

    @Parameters(
            paramLabel = "ID",
            description =
                    "Keys in decimal or base62, public IDs with or without a prefix, encrypted keys, UUIDs or ULIDs. With none, or -, each line of standard input is one.")
    List<String> ids = new ArrayList<>();

    @Option(
            names = "--form",
            paramLabel = "FORM",
            description =
                    "Read IDs as key, base62, base62-lower-first, public-id, encrypted-key, uuid or ulid. By default their shape decides.")
    @Nullable
    String form;

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description = "The type of encrypted keys, such as order. Secrets come from FIRNID_SECRETS_<number>.")
    @Nullable
    String type;

    @Mixin
    final LayoutOptions layout = new LayoutOptions();

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    private int seen;
    private int refused;
    private @Nullable JsonWriter array;

    @Override
    public Integer call() throws IOException, SQLException {
        IdForm chosen = form == null ? null : UserText.choice("--form", form, IdForm.class);
        Decoder decoder = new Decoder(
                layout.orFrom(database, terminal()),
                type == null ? null : keyRing().forType(type));
        Consumer<String> show = id -> show(decoder.decode(id, chosen == null ? IdForm.of(id) : chosen));

        try {
            for (String argument : ids.isEmpty() ? List.of("-") : ids) {
                if (argument.equals("-")) {
                    readLines(show);
                } else {
                    attempt(show, argument, "");
                }
            }
        } catch (MalformedIdException e) {
            seen++;
            refuse("", String.valueOf(e.getMessage()));
        }
        if (array != null) {
            array.endArray();
            terminal().out().println();
        }
        if (seen == 0) {
            throw new ConfigurationException(
                    "No ID was given. Name some as arguments, or one on each line of standard input.");
        }
        return refused == 0 ? Firnid.OK : Firnid.FAILED;
    }

    private void readLines(Consumer<String> show) throws IOException {
        // This reader turns every kind of line end into one line feed.
        Reader input = new LineNumberReader(new InputStreamReader(terminal().in(), UTF_8));
        long number = 0;
        for (String line = startOfLine(input); line != null; line = startOfLine(input)) {
            String place = "Line " + ++number + ": ";
            if (line.length() > LONGEST_LINE) {
                seen++;
                refuse("", place + "It has more than " + LONGEST_LINE + " characters. Put one ID on each line.");
                for (String rest = line; rest != null && rest.length() > LONGEST_LINE; ) {
                    rest = startOfLine(input);
                }
            } else if (!UserText.strip(line).isEmpty()) {
                attempt(show, line, place);
            }
            // Flushes when the input pauses, and stops once nobody reads the output.
            if ((!input.ready() || number % 1000 == 0) && terminal().out().checkError()) {
                return;
            }
        }
    }

    /** The next line, or as much of it as shows that it is too long; null at the end of the input. */
    private static @Nullable String startOfLine(Reader input) throws IOException {
        StringBuilder line = new StringBuilder();
        int next = 0;
        while (line.length() <= LONGEST_LINE && (next = input.read()) >= 0 && next != '\n') {
            if (next == 0) {
                throw new MalformedIdException("Standard input is UTF-16 or binary. Save it as UTF-8.");
            }
            line.append((char) next);
        }
        return next < 0 && line.isEmpty() ? null : line.toString();
    }

    private void attempt(Consumer<String> show, String typed, String place) {
        seen++;
        try {
            show.accept(WRAPPED.matcher(UserText.strip(typed)).replaceFirst("$2"));
        } catch (MalformedIdException e) {
            refuse(typed, place + e.getMessage());
        }
    }

    private void refuse(String typed, String message) {
        refused++;
        terminal().out().flush();
        String redacted = new FailureMessages(typed).redact(message);
        terminal().warn("firnid: " + redacted);
        if (firnid.json) {
            append(Map.of("error", new Failure("input", false, redacted)));
        }
    }

    private void append(Map<String, Object> element) {
        try {
            array = array == null ? Json.GSON.newJsonWriter(terminal().out()).beginArray() : array;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Json.GSON.toJson(element, Map.class, array);
    }

    private void show(Map<String, Object> facts) {
        if (firnid.json) {
            append(facts);
            return;
        }
        Object id = Objects.requireNonNull(facts.remove("id"));
        StringBuilder line = new StringBuilder(id + " ");
        facts.forEach((name, value) -> line.append(value.equals(id) ? "" : " " + name + "=" + value));
        terminal().say(line.toString());
    }

    private KeyRing keyRing() {
        Map<String, String> settings = new HashMap<>();
        terminal().environment().forEach((variable, value) -> {
            if (variable.startsWith(SECRETS)) {
                settings.put("firnid.secrets." + variable.substring(SECRETS.length()), value);
            }
        });
        if (settings.isEmpty()) {
            throw new ConfigurationException("--type needs the application's secrets. Set " + SECRETS
                    + "<number> for each, and " + SECRETS + "CURRENT if there are several.");
        }
        return SecretSettings.keyRing(Settings.of(settings));
    }
}
