package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.cli.connect.Connector;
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
                    "postgres://user@host:5432/database, a JDBC URL, or keyword=value pairs. As with psql, what it leaves out comes from PGSERVICE, the other PG* variables and ~/.pgpass.")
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
            description = "Asks for the password if none follows. Other users of this machine can see one that does.")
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
        Connector connector = Connector.of(url, user, terminal.environment());
        password = ASK.equals(password) ? ask() : password;
        return connector.open(password);
    }
}
