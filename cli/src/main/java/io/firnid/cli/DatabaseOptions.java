package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.cli.connect.LibpqConnector;
import java.sql.Connection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a database. */
final class DatabaseOptions {
    /** No argument can hold this character. */
    private static final String ASK = "\0";

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "The database, as postgres://user@host/database, a JDBC URL or keyword=value pairs. The PG* variables fill in the rest.")
    @Nullable
    String url;

    @Option(
            names = {"--user", "--username"},
            paramLabel = "ROLE",
            description = "The role to sign in as.")
    @Nullable
    String user;

    @Option(
            names = "--password",
            paramLabel = "PASSWORD",
            arity = "0..1",
            fallbackValue = ASK,
            description = "With no value, ask for the password. Other local users can see a value.")
    @Nullable
    String password;

    /** Without a console the answer would be echoed. */
    private static String ask() {
        char[] typed = Optional.ofNullable(System.console())
                .map(console -> console.readPassword("Password: "))
                .orElseThrow(
                        () -> new ConfigurationException(
                                "--password can ask only on a terminal, with nothing redirected. Use PGPASSWORD or ~/.pgpass."));
        return new String(typed);
    }

    /** A new connection in autocommit mode. */
    Connection connect(Terminal terminal) {
        LibpqConnector connector = LibpqConnector.of(url, user, terminal.environment());
        password = ASK.equals(password) ? ask() : password;
        return connector.open(password);
    }
}
