package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.Layout;
import io.firnid.internal.UserText;
import io.firnid.jdbc.FirnidSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how keys are laid out. */
final class LayoutOptions {
    private static final String DATABASE = "database";

    private static final Map<String, Layout> PUBLISHED = Map.of(
            "twitter", Layout.of(Instant.ofEpochMilli(1288834974657L), 41, 5, 5, 12),
            "discord", Layout.of(Instant.ofEpochMilli(1420070400000L), 42, 5, 5, 12),
            "instagram", Layout.of(Instant.ofEpochMilli(1314220021721L), 41, 0, 13, 10),
            "tsid", Layout.of(Instant.ofEpochMilli(1577836800000L), 42, 0, 10, 12));

    @Option(
            names = "--layout",
            paramLabel = "LAYOUT",
            description =
                    "Use default, datacenters, many-machines, javascript, twitter, discord, instagram, tsid, or bits such as 41/0/10/12. The value database reads the recorded layout, and is implied when connecting.")
    @Nullable
    String layout;

    @Option(
            names = "--epoch",
            paramLabel = "TIME",
            description = "Replace the layout's epoch with this date or instant.")
    @Nullable
    String epoch;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            description = "The application's firnid.namespace, if it sets one.")
    @Nullable
    String namespace;

    String namespace() {
        return namespace == null ? "default" : UserText.name("--namespace", UserText.word(namespace));
    }

    /** For a command that works on a database: the layout given, else the one recorded there, else the default. */
    Layout in(Connection connection) throws SQLException {
        return named()
                ? given()
                : dated(FirnidSchema.layout(connection, namespace()).orElse(Layout.DEFAULT));
    }

    /** For a command that needs no database. The {@code PG*} variables alone do not make it connect. */
    Layout orFrom(DatabaseOptions database, Terminal terminal) throws SQLException {
        if (named()) {
            return given();
        }
        if (layout == null && namespace == null && database.url == null) {
            return dated(Layout.DEFAULT);
        }
        try (Connection connection = database.connect(terminal)) {
            return dated(FirnidSchema.layout(connection, namespace())
                    .orElseThrow(() ->
                            new ConfigurationException("This database has made no keys in the namespace " + namespace()
                                    + ", so it records no layout. Check --url and --namespace, or give --layout.")));
        }
    }

    private boolean named() {
        return layout != null && !UserText.word(layout).equals(DATABASE);
    }

    private Layout given() {
        String text = Objects.requireNonNull(layout);
        Layout published = PUBLISHED.get(UserText.word(text));
        if (published != null) {
            return dated(published);
        }
        Layout parsed = parse(text);
        if (text.contains("@") && !dated(parsed).equals(parsed)) {
            throw new ConfigurationException("--layout and --epoch give different epochs. Remove one.");
        }
        return dated(parsed);
    }

    private static Layout parse(String text) {
        try {
            return Layout.parse(text);
        } catch (ConfigurationException e) {
            throw text.contains("/") || text.contains("@")
                    ? e
                    : new ConfigurationException(
                            e.getMessage() + " The command also knows twitter, discord, instagram, tsid and database.",
                            e);
        }
    }

    private Layout dated(Layout shape) {
        return epoch == null ? shape : shape.withEpoch(UserText.instant("--epoch", epoch));
    }
}
