package io.firnid.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firnid.ConfigurationException;
import io.firnid.internal.Typed;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a database is and how to sign in, from a URL in JDBC's or libpq's spelling and the {@code PG*} variables. The
 * driver's URL holds no credentials, and no message quotes the given one.
 */
record Address(String hosts, String database, Map<String, String> settings) {
    private static final Pattern URL = Pattern.compile(
            "(?is)(?<jdbc>jdbc:)?postgres(?:ql)?:(?://(?:(?<login>[^/?]*)@)?(?<hosts>[^/?]*))?/?(?<database>[^?]*)(?:\\?(?<query>.*))?");
    private static final Pattern HOST = Pattern.compile("(?<name>\\[[\\w:.%]+]|[\\w.-]*)(?::(?<port>\\d{1,5}))?");

    private static final Map<String, String> VARIABLES = Map.ofEntries(
            Map.entry("PGHOST", "host"),
            Map.entry("PGPORT", "port"),
            Map.entry("PGDATABASE", "dbname"),
            Map.entry("PGUSER", "user"),
            Map.entry("PGPASSWORD", "password"),
            Map.entry("PGOPTIONS", "options"),
            Map.entry("PGAPPNAME", "ApplicationName"),
            Map.entry("PGCONNECT_TIMEOUT", "connectTimeout"),
            Map.entry("PGCHANNELBINDING", "channelBinding"),
            Map.entry("PGSERVICE", "service"),
            Map.entry("PGSSLMODE", "sslmode"),
            Map.entry("PGSSLROOTCERT", "sslrootcert"),
            Map.entry("PGSSLCERT", "sslcert"),
            Map.entry("PGSSLKEY", "sslkey"));

    /** The parameters that libpq and the driver name differently. */
    private static final Map<String, String> DRIVER_NAMES = Map.of(
            "application_name", "ApplicationName",
            "connect_timeout", "connectTimeout",
            "channel_binding", "channelBinding",
            "target_session_attrs", "targetServerType");

    private static final Map<String, String> SERVER_TYPES = Map.of(
            "read-write",
            "primary",
            "read-only",
            "secondary",
            "standby",
            "secondary",
            "prefer-standby",
            "preferSecondary");

    static Address of(@Nullable String url, Map<String, String> environment) {
        Map<String, String> settings = new HashMap<>(Map.of("ApplicationName", "firnid", "loginTimeout", "30"));
        VARIABLES.forEach((variable, name) -> {
            String value = environment.getOrDefault(variable, "");
            if (!value.isBlank()) {
                settings.put(name, name.equals("password") ? value : Typed.strip(value));
            }
        });
        if (url != null) {
            read(Typed.strip(url), settings);
        }
        if (settings.containsKey("service")) {
            throw new ConfigurationException(
                    "Connection services are not read. Unset PGSERVICE, and name the server in --url or PGHOST.");
        }
        // Unlike psql, this command rewrites tables, so it does not guess a database.
        if (url == null && !settings.containsKey("host") && !settings.containsKey("dbname")) {
            throw new ConfigurationException(
                    "No database is named. Give --url postgres://user@host/database, or set PGHOST and PGDATABASE.");
        }
        settings.computeIfPresent("targetServerType", (name, type) -> SERVER_TYPES.getOrDefault(type, type));
        String hosts = hosts(
                Objects.requireNonNullElse(settings.remove("host"), ""),
                Objects.requireNonNullElse(settings.remove("port"), "5432"));
        String database = Objects.requireNonNullElse(settings.remove("dbname"), "");
        return new Address(hosts, database, settings);
    }

    private static void read(String url, Map<String, String> settings) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches() || parts.group("database").matches("(?s).*[@/].*")) {
            throw unreadable();
        }
        boolean jdbc = parts.group("jdbc") != null;
        String[] login = Objects.requireNonNullElse(parts.group("login"), "").split(":", 2);
        put(settings, "user", decode(login[0], jdbc));
        put(settings, "password", login.length > 1 ? decode(login[1], false) : "");
        put(settings, "dbname", decode(parts.group("database"), jdbc));
        String hosts = Objects.requireNonNullElse(parts.group("hosts"), "");
        if (!hosts.isEmpty()) {
            settings.remove("service");
            settings.put("host", hosts.startsWith("%") ? decode(hosts, false) : hosts);
        }
        for (String pair : Objects.requireNonNullElse(parts.group("query"), "").split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (sides[0].contains("@")) {
                throw unreadable();
            }
            if (!pair.isEmpty()) {
                settings.put(
                        DRIVER_NAMES.getOrDefault(sides[0], sides[0]), sides.length > 1 ? decode(sides[1], jdbc) : "");
            }
        }
    }

    private static String hosts(String given, String defaultPort) {
        if (given.startsWith("/")) {
            throw new ConfigurationException(
                    "The host is a Unix socket, which the JDBC driver cannot use. Give a host name, such as localhost.");
        }
        StringJoiner hosts = new StringJoiner(",");
        for (String one : given.split(",", -1)) {
            Matcher host =
                    HOST.matcher(one.matches("[\\p{XDigit}]*:[\\p{XDigit}]*:[\\p{XDigit}:]*") ? "[" + one + "]" : one);
            if (!host.matches()) {
                throw unreadable();
            }
            String port = Objects.requireNonNullElse(host.group("port"), defaultPort);
            if (!port.matches("[1-9]\\d{0,4}") || Integer.parseInt(port) > 65_535) {
                throw new ConfigurationException(
                        "The port in --url or PGPORT is not a number from 1 to 65535. Correct it.");
            }
            hosts.add((host.group("name").isEmpty() ? "localhost" : host.group("name")) + ":" + port);
        }
        return hosts.toString();
    }

    private static void put(Map<String, String> settings, String name, String value) {
        if (!value.isEmpty()) {
            settings.put(name, value);
        }
    }

    /** The driver reads a plus as a space; libpq does not. */
    private static String decode(String text, boolean jdbc) {
        try {
            return URLDecoder.decode(jdbc ? text : text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException quotesThePassword) {
            throw unreadable();
        }
    }

    private static ConfigurationException unreadable() {
        return new ConfigurationException(
                "The database's URL or host cannot be read. Write postgres://user@host:5432/database"
                        + " or jdbc:postgresql://host:5432/database. Percent-encode a password's / ? and %, or put it in PGPASSWORD.");
    }

    String driverUrl() {
        return "jdbc:postgresql://" + hosts + "/" + URLEncoder.encode(database, UTF_8);
    }

    @Override
    public String toString() {
        return hosts + "/" + database;
    }
}
