package io.firnid.cli.connect;

import io.firnid.ConfigurationException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Why each address failed, as one error. */
final class FailedAttempts {
    private final String database;
    private final Path passfile;
    private final Set<String> lines = new LinkedHashSet<>();
    private SQLException last = new SQLException("No server is of the wanted kind.", "08001");

    FailedAttempts(String database, Path passfile) {
        this.database = database;
        this.passfile = passfile;
    }

    /** Whether the server was not reached, or is starting or stopping. Only then does libpq go on to the next. */
    static boolean isUnavailable(SQLException e) {
        return Set.of("08001", "57P03").contains(state(e)) || e.getCause() instanceof SocketTimeoutException;
    }

    /** Whether the server answered, and signing in failed. */
    static boolean isDenied(SQLException e) {
        return state(e).startsWith("28") || state(e).equals("08004");
    }

    private static String state(SQLException e) {
        return Objects.requireNonNullElse(e.getSQLState(), "");
    }

    void wrongKind(Address address, ServerKind kind) {
        add(address, "The server is not " + kind + ", which target_session_attrs asks for.");
    }

    void add(Address address, SQLException failure, boolean withoutPassword) {
        last = failure;
        for (SQLException e = failure; e != null; e = e.getNextException()) {
            add(address, reason(e, withoutPassword));
        }
    }

    private void add(Address address, String reason) {
        String place = address.isSocket() ? database + " on the socket " + address : address + "/" + database;
        lines.add("Cannot connect to " + place + ". " + reason);
    }

    private String reason(SQLException e, boolean withoutPassword) {
        String message = sentence(e.getMessage());
        Throwable cause = e.getCause();
        if (cause instanceof UnknownHostException) {
            return "The host is not known.";
        }
        if (withoutPassword && message.matches("(?s).*(empty (string|password)|password authentication failed).*")) {
            return "The server asks for a password. Give --password, or put it in PGPASSWORD or " + passfile + ".";
        }
        if (message.matches("(?s).*(load the private key|read SSL key|decrypt SSL key).*")) {
            return message + " The driver reads PKCS #8 keys: convert it with `openssl pkcs8 -topk8 -nocrypt`.";
        }
        if (message.contains("not allowed by requireAuth")) {
            return "The server's way of signing in is not one that require_auth allows.";
        }
        if (message.contains("PKIX path")) {
            return "The server's certificate is not valid, or no authority in sslrootcert signed it. " + message;
        }
        boolean vague =
                (cause instanceof IOException && !(cause instanceof ConnectException)) || cause instanceof Error;
        return vague && cause != null && cause.getMessage() != null && !message.contains(cause.getMessage())
                ? message + " " + sentence(cause.getMessage())
                : message;
    }

    /** Java puts the names of its own classes into the messages of TLS. */
    private static String sentence(@Nullable String message) {
        String text = String.valueOf(message).replaceAll("(\\w+\\.)+\\w+Exception: ", "");
        return text.endsWith(".") ? text : text + ".";
    }

    ConfigurationException toException() {
        return new ConfigurationException(String.join("\n", lines) + " Check --url and the PG* variables.", last);
    }
}
