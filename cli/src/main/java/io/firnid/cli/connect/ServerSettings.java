package io.firnid.cli.connect;

import io.firnid.internal.UserText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The server's settings that the driver does not send, or overrides with its own. They are set after signing in. */
record ServerSettings(List<ConnectionParameter> all) {
    static ServerSettings of(ConnectionParameters parameters, Environment environment) {
        Optional<ConnectionParameter> dateStyle = find("DateStyle", "PGDATESTYLE", parameters, environment);
        if (dateStyle.isPresent() && dateStyle.get().value().matches("(?is).*(sql|postgres|german).*")) {
            throw dateStyle.get().refusal("The driver reads only ISO dates. Set it to ISO, or remove it.");
        }
        Optional<ConnectionParameter> encoding = inOptions("client_encoding", parameters);
        if (encoding.isPresent() && !encoding.get().value().matches(Keyword.CLIENT_ENCODING.values.pattern())) {
            throw encoding.get().refusal("Set it to UTF8, or remove it.");
        }
        return new ServerSettings(Stream.of(
                        dateStyle,
                        find("TimeZone", "PGTZ", parameters, environment),
                        find("geqo", "PGGEQO", parameters, environment))
                .flatMap(Optional::stream)
                .toList());
    }

    private static Optional<ConnectionParameter> find(
            String name, String variable, ConnectionParameters parameters, Environment environment) {
        return environment
                .variable(variable)
                .map(UserText::strip)
                .filter(value -> !value.equalsIgnoreCase("default"))
                .map(value -> new ConnectionParameter(name, value, variable))
                .or(() -> inOptions(name, parameters));
    }

    private static Optional<ConnectionParameter> inOptions(String name, ConnectionParameters parameters) {
        Pattern assignment = Pattern.compile("(?i)(?:^|\\s)(?:-c\\s*|--)" + name + "=((?:[^\\s\\\\]|\\\\.)++)");
        return parameters
                .get(Keyword.OPTIONS)
                .flatMap(options -> assignment
                        .matcher(options.value())
                        .results()
                        .reduce((earlier, later) -> later)
                        .map(found -> new ConnectionParameter(
                                name, found.group(1).replaceAll("\\\\(.)", "$1"), name + " in " + options.source())));
    }

    void apply(Connection connection) throws SQLException {
        for (ConnectionParameter parameter : all) {
            try (PreparedStatement set = connection.prepareStatement("SELECT pg_catalog.set_config(?, ?, false)")) {
                set.setString(1, parameter.name());
                set.setString(2, parameter.value());
                set.execute();
            }
        }
    }
}
