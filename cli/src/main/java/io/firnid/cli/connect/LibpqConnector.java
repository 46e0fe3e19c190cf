package io.firnid.cli.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firnid.internal.UserText;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Tries the addresses in turn until a server of the wanted kind lets the user in. Threads may share it. */
public final class LibpqConnector {
    private static final int DEFAULT_SECONDS = 30;

    /** The driver takes the values of these as they are. */
    private static final List<Keyword> PASSED_ON = List.of(
            Keyword.REQUIRE_AUTH, Keyword.KRBSRVNAME, Keyword.SSLPASSWORD, Keyword.OPTIONS, Keyword.APPLICATION_NAME);

    private static final List<Keyword> PASSED_ON_IN_LOWER_CASE =
            List.of(Keyword.CHANNEL_BINDING, Keyword.GSSENCMODE, Keyword.GSSLIB);

    /** An address, and the driver's properties for each try at it, without a password. */
    record Route(Address address, List<Map<String, String>> attempts) {}

    private final ConnectionParameters parameters;
    private final Environment environment;
    private final String user;
    private final String database;
    private final List<ServerKind> wanted;
    private final ServerSettings session;
    private final List<Route> routes;

    LibpqConnector(@Nullable String url, @Nullable String user, Environment environment) {
        this.environment = environment;
        parameters = ConnectionParameters.gather(url, user, environment);
        this.user = parameters.value(Keyword.USER).orElse(System.getProperty("user.name"));
        database = parameters.value(Keyword.DBNAME).orElse(this.user);
        wanted = ServerKind.wanted(parameters);
        session = ServerSettings.of(parameters, environment);
        Tls tls = new Tls(parameters, environment);
        boolean jdbc =
                url != null && UserText.strip(url).toLowerCase(Locale.ROOT).startsWith("jdbc:");
        routes = Address.all(parameters, environment.socketFolder(), jdbc).stream()
                .map(address -> new Route(
                        address,
                        tls.attempts(address).stream()
                                .map(encryption -> properties(address, encryption))
                                .toList()))
                .toList();
    }

    /** Reads and checks every setting, and connects to nothing yet. One that cannot be honoured is refused. */
    public static LibpqConnector of(@Nullable String url, @Nullable String user, Map<String, String> variables) {
        return new LibpqConnector(url, user, Environment.of(variables));
    }

    private Map<String, String> properties(Address address, Map<String, String> encryption) {
        Map<String, String> properties = new HashMap<>();
        properties.put("user", user);
        properties.put(
                "ApplicationName",
                parameters.value(Keyword.FALLBACK_APPLICATION_NAME).orElse("firnid"));
        int seconds = parameters.number(Keyword.CONNECT_TIMEOUT);
        // As for libpq, the limit covers signing in too.
        properties.put("loginTimeout", Integer.toString(seconds > 0 ? seconds : DEFAULT_SECONDS));
        if (seconds > 0) {
            properties.put("connectTimeout", Integer.toString(seconds));
        }
        PASSED_ON.forEach(
                keyword -> parameters.value(keyword).ifPresent(value -> properties.put(keyword.property, value)));
        PASSED_ON_IN_LOWER_CASE.stream()
                .filter(parameters::has)
                .forEach(keyword -> properties.put(keyword.property, parameters.choice(keyword, "")));
        properties.putAll(encryption);
        properties.putAll(LibpqSocketFactory.properties(address, parameters));
        properties.putAll(parameters.driverProperties());
        return properties;
    }

    /** A new connection in autocommit mode. A password that is given here overrides every other. */
    public Connection open(@Nullable String password) {
        Optional<String> given = Optional.ofNullable(password).or(() -> parameters.value(Keyword.PASSWORD));
        Path passfile = parameters.value(Keyword.PASSFILE).map(Path::of).orElseGet(environment::passwordFile);
        Optional<PasswordFile> stored = given.isPresent() ? Optional.empty() : Optional.of(PasswordFile.read(passfile));
        FailedAttempts failures = new FailedAttempts(database, passfile);
        List<Route> order = new ArrayList<>(routes);
        if (parameters.choice(Keyword.LOAD_BALANCE_HOSTS, "disable").matches("random|true")) {
            Collections.shuffle(order);
        }
        for (ServerKind kind : wanted) {
            for (Route route : order) {
                Address address = route.address();
                String secret = given.or(() -> stored.flatMap(file -> find(file, address)))
                        .orElse("");
                try {
                    Connection connection = signIn(route, secret);
                    if (keepIf(kind, connection)) {
                        return connection;
                    }
                    failures.wrongKind(address, kind);
                } catch (SQLException e) {
                    failures.add(address, e, secret.isEmpty());
                    // A user who names no host may have a password for localhost, where the socket takes none.
                    if (!FailedAttempts.isUnavailable(e) && !(address.guessed() && FailedAttempts.isDenied(e))) {
                        throw failures.toException();
                    }
                }
            }
        }
        throw failures.toException();
    }

    private Optional<String> find(PasswordFile file, Address address) {
        boolean local = address.isSocket() && Path.of(address.host()).equals(environment.socketFolder());
        return file.find(local ? "localhost" : address.host(), address.port(), database, user);
    }

    /** The password is always set, if only to nothing, or the driver would look for one by its own rules. */
    private Connection signIn(Route route, String password) throws SQLException {
        String url = "jdbc:postgresql://" + route.address().authority() + "/" + URLEncoder.encode(database, UTF_8);
        SQLException earlier = null;
        for (int i = 0; ; i++) {
            Properties properties = new Properties();
            properties.putAll(route.attempts().get(i));
            properties.put("password", password);
            try {
                return DriverManager.getConnection(url, properties);
            } catch (SQLException e) {
                if (earlier != null) {
                    e.setNextException(earlier);
                }
                if (i == route.attempts().size() - 1 || FailedAttempts.isUnavailable(e)) {
                    throw e;
                }
                earlier = e;
            }
        }
    }

    /** Readies a connection to a server of the kind, and closes any other. */
    private boolean keepIf(ServerKind kind, Connection connection) throws SQLException {
        boolean kept = false;
        try {
            int usual = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, DEFAULT_SECONDS * 1000);
            if (kind.matches(connection)) {
                session.apply(connection);
                connection.setNetworkTimeout(Runnable::run, usual);
                kept = true;
            }
            return kept;
        } finally {
            if (!kept) {
                connection.close();
            }
        }
    }

    List<Route> routes() {
        return routes;
    }
}
