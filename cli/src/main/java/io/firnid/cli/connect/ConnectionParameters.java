package io.firnid.cli.connect;

import static java.util.stream.Collectors.joining;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the user said about the connection. A flag overrides the URL, that the service, and that the variables. */
final class ConnectionParameters {
    private final Map<Keyword, ConnectionParameter> keywords = new EnumMap<>(Keyword.class);
    private final Map<String, String> driverProperties = new HashMap<>();

    private ConnectionParameters() {}

    static ConnectionParameters gather(@Nullable String url, @Nullable String user, Environment environment) {
        List<ConnectionParameter> variables = variables(environment);
        List<ConnectionParameter> given =
                new ArrayList<>(url == null ? List.of() : ConnectionString.parse(UserText.strip(url)));
        if (user != null) {
            given.add(new ConnectionParameter("user", user, "--user"));
        }
        ConnectionParameters parameters = new ConnectionParameters();
        variables.forEach(parameters::put);
        Stream.concat(variables.stream(), given.stream())
                .filter(parameter -> parameter.name().equals("service"))
                .reduce((earlier, later) -> later)
                .filter(service -> !service.value().isEmpty())
                .ifPresent(service -> ServiceFile.read(service, environment).forEach(parameters::put));
        given.forEach(parameters::put);
        parameters.keywords.forEach(ConnectionParameters::check);
        // Unlike psql, this command rewrites tables, so it does not guess a database.
        if (url == null
                && Stream.of(Keyword.HOST, Keyword.HOSTADDR, Keyword.DBNAME).noneMatch(parameters::has)) {
            throw new ConfigurationException("No database is named. Give --url postgres://user@host/database, or set"
                    + " PGHOST and PGDATABASE, or a PGSERVICE that names them.");
        }
        return parameters;
    }

    private static List<ConnectionParameter> variables(Environment environment) {
        List<ConnectionParameter> variables = new ArrayList<>();
        for (Keyword keyword : Keyword.values()) {
            environment
                    .variable(keyword.variable)
                    .map(value -> keyword == Keyword.PASSWORD ? value : UserText.strip(value))
                    .ifPresent(value ->
                            variables.add(new ConnectionParameter(keyword.toString(), value, keyword.variable)));
        }
        return variables;
    }

    /** An empty value takes back an earlier one. */
    private void put(ConnectionParameter parameter) {
        Keyword keyword = Keyword.named(parameter.name()).orElse(null);
        if (keyword == null) {
            checkWithDriver(parameter);
            driverProperties.put(parameter.name(), parameter.value());
        } else if (parameter.value().isEmpty()) {
            keywords.remove(keyword);
        } else {
            keywords.put(keyword, keyword == Keyword.PORT ? withGapsFilled(parameter) : parameter);
        }
    }

    /** In {@code postgres://a,b:6432}, the port of {@code a} is the one that was given earlier, as by PGPORT. */
    private ConnectionParameter withGapsFilled(ConnectionParameter ports) {
        String earlier = value(Keyword.PORT).filter(port -> !port.contains(",")).orElse("");
        return ports.withValue(Stream.of(ports.value().split(",", -1))
                .map(port -> port.isEmpty() ? earlier : port)
                .collect(joining(",")));
    }

    private static void check(Keyword keyword, ConnectionParameter parameter) {
        if (!parameter.value().matches(keyword.values.pattern())) {
            throw parameter.refusal(keyword.values.remedy());
        }
    }

    /** The driver ignores a property that it does not know. Those in capitals would lose to the URL's host. */
    private static void checkWithDriver(ConnectionParameter parameter) {
        String url = "jdbc:postgresql:";
        Properties noPasswordFile = new Properties();
        noPasswordFile.put("password", "");
        try {
            DriverPropertyInfo[] known =
                    DriverManager.getDriver(url + "?password=").getPropertyInfo(url, noPasswordFile);
            if (parameter.name().startsWith("PG")
                    || Stream.of(known).noneMatch(property -> property.name.equals(parameter.name()))) {
                throw parameter.refusal("Neither psql nor the JDBC driver has such a setting. Correct or remove it.");
            }
        } catch (SQLException e) {
            throw new ConfigurationException("PostgreSQL's JDBC driver is not on the class path. Run firnid.jar.", e);
        }
    }

    boolean has(Keyword keyword) {
        return keywords.containsKey(keyword);
    }

    Optional<ConnectionParameter> get(Keyword keyword) {
        return Optional.ofNullable(keywords.get(keyword));
    }

    Optional<String> value(Keyword keyword) {
        return get(keyword).map(ConnectionParameter::value);
    }

    /** The value in lower case, for a keyword that has a list of choices. */
    String choice(Keyword keyword, String otherwise) {
        return value(keyword).orElse(otherwise).toLowerCase(Locale.ROOT);
    }

    int number(Keyword keyword) {
        return value(keyword).map(Integer::parseInt).orElse(0);
    }

    /** The settings that only the driver has. */
    Map<String, String> driverProperties() {
        return Map.copyOf(driverProperties);
    }
}
