package io.firnid.cli;

import io.firnid.ConfigurationException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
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
                    "postgres://user@host:5432/database or jdbc:postgresql://host:5432/database. What it leaves out comes from PGHOST, PGPORT, PGDATABASE, PGUSER, PGPASSWORD and ~/.pgpass.")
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
        Address address = Address.of(url, terminal.environment());
        Properties settings = new Properties();
        settings.putAll(address.settings());
        Optional.ofNullable(user).ifPresent(name -> settings.put("user", name));
        Optional.ofNullable(password)
                .ifPresent(secret -> settings.put("password", secret.equals(ASK) ? ask() : secret));
        try {
            return DriverManager.getConnection(address.driverUrl(), settings);
        } catch (SQLException e) {
            String cause = e.getCause() instanceof UnknownHostException
                    ? "The host is not known."
                    : String.valueOf(e.getMessage());
            throw new ConfigurationException(
                    "Cannot connect to " + address + ". " + cause + (cause.endsWith(".") ? "" : ".")
                            + " Check --url and the PG* variables.",
                    e);
        }
    }
}
