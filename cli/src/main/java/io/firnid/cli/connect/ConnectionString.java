package io.firnid.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firnid.ConfigurationException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code --url}: a URL in libpq's or JDBC's spelling, or libpq's {@code keyword=value} pairs. */
final class ConnectionString {
    private static final Pattern URL = Pattern.compile(
            "(?is)(?<jdbc>jdbc:)?postgres(?:ql)?:(?://(?:(?<login>[^/?]*)@)?(?<hosts>[^/?]*))?/?(?<database>[^?]*)(?:\\?(?<query>.*))?");
    private static final Pattern HOST = Pattern.compile("(?<name>\\[[\\w:.%]+]|[\\w.%-]*)(?::(?<port>\\d{1,5}))?");
    private static final Pattern PAIR = Pattern.compile(
            "(?s)\\s*(?<name>\\w+)\\s*=\\s*(?:'(?<quoted>(?:[^'\\\\]|\\\\.)*+)'|(?!')(?<bare>(?:[^\\s\\\\]|\\\\.)*+))");

    private final List<ConnectionParameter> parameters = new ArrayList<>();
    private boolean afterPassword;

    private ConnectionString() {}

    /** The settings in their order, in which a later one overrides an earlier one. */
    static List<ConnectionParameter> parse(String text) {
        ConnectionString parsed = new ConnectionString();
        Matcher url = URL.matcher(text);
        if (url.matches()) {
            parsed.readUrl(url);
        } else {
            parsed.readPairs(text);
        }
        return parsed.parameters;
    }

    private void readPairs(String text) {
        Matcher pair = PAIR.matcher(text);
        int at = 0;
        do {
            if (!pair.region(at, text.length()).lookingAt()) {
                throw unreadable();
            }
            String value = Objects.requireNonNullElse(pair.group("quoted"), pair.group("bare"));
            addParameter(pair.group("name"), value.replaceAll("(?s)\\\\(.)", "$1"));
            at = pair.end();
        } while (at < text.length());
    }

    private void readUrl(Matcher url) {
        if (url.group("database").matches("(?s).*[@/].*")) {
            throw unreadable();
        }
        boolean jdbc = url.group("jdbc") != null;
        String[] login = Objects.requireNonNullElse(url.group("login"), "").split(":", 2);
        addPart("user", decode(login[0], jdbc));
        addPart("password", login.length > 1 ? decode(login[1], false) : "");
        addPart("dbname", decode(url.group("database"), jdbc));
        readHosts(Objects.requireNonNullElse(url.group("hosts"), ""));
        for (String pair : Objects.requireNonNullElse(url.group("query"), "").split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (sides[0].contains("@")) {
                throw unreadable();
            }
            if (!pair.isEmpty()) {
                String name = decode(sides[0], jdbc);
                String value = sides.length > 1 ? decode(sides[1], jdbc) : "";
                addParameter(name, name.equals("ssl") && value.isEmpty() ? "true" : value);
            }
        }
    }

    private void readHosts(String hosts) {
        StringJoiner names = new StringJoiner(",");
        StringJoiner ports = new StringJoiner(",");
        for (String one : hosts.split(",", -1)) {
            Matcher host = HOST.matcher(one);
            if (!host.matches()) {
                throw unreadable();
            }
            String name = host.group("name");
            names.add(name.startsWith("[") ? name.replace("%25", "%") : decode(name, false));
            ports.add(Objects.requireNonNullElse(host.group("port"), ""));
        }
        addPart("host", names.toString());
        addPart("port", ports.toString().matches(",*") ? "" : ports.toString());
    }

    private void addPart(String name, String value) {
        if (!value.isEmpty()) {
            parameters.add(new ConnectionParameter(name, value, name + " in --url"));
        }
    }

    /** An unknown name after a password may be the rest of that password, so it is not shown. */
    private void addParameter(String name, String value) {
        boolean shown = Keyword.named(name).isPresent() || (!afterPassword && name.matches("[\\w-]+"));
        parameters.add(new ConnectionParameter(name, value, (shown ? name : "a parameter") + " in --url"));
        afterPassword |= name.toLowerCase(Locale.ROOT).matches(".*(password|secret|_key)");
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
        return new ConfigurationException("--url cannot be read. Write postgres://user@host:5432/database,"
                + " jdbc:postgresql://host:5432/database or \"host=db dbname=shop\". Percent-encode a password's / ? and"
                + " %, or put it in PGPASSWORD.");
    }
}
