package io.firnid.cli.connect;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;

/** What {@code target_session_attrs} asks for. The driver takes a read-only primary for a standby; libpq does not. */
enum ServerKind {
    ANY("true"),
    READ_WRITE("NOT pg_catalog.current_setting('transaction_read_only')::boolean"),
    READ_ONLY("pg_catalog.current_setting('transaction_read_only')::boolean"),
    PRIMARY("NOT pg_catalog.pg_is_in_recovery()"),
    STANDBY("pg_catalog.pg_is_in_recovery()");

    private final String condition;

    ServerKind(String condition) {
        this.condition = condition;
    }

    /** The kinds that will do, best first. */
    static List<ServerKind> wanted(ConnectionParameters parameters) {
        return parameters
                .get(Keyword.TARGET_SESSION_ATTRS)
                .map(ServerKind::wanted)
                .orElse(List.of(ANY));
    }

    private static List<ServerKind> wanted(ConnectionParameter parameter) {
        return switch (parameter.value()) {
            case "any" -> List.of(ANY);
            case "primary" -> List.of(parameter.name().equals("targetServerType") ? READ_WRITE : PRIMARY);
            case "standby" -> List.of(STANDBY);
            case "prefer-standby" -> List.of(STANDBY, ANY);
            case "read-write", "master" -> List.of(READ_WRITE);
            case "read-only", "secondary", "slave" -> List.of(READ_ONLY);
            case "preferPrimary" -> List.of(READ_WRITE, ANY);
            case "preferSecondary", "preferSlave" -> List.of(READ_ONLY, ANY);
            default ->
                throw parameter.refusal("Set it to any, read-write, read-only, primary, standby or prefer-standby.");
        };
    }

    boolean matches(Connection connection) throws SQLException {
        if (this == ANY) {
            return true;
        }
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT " + condition)) {
            return result.next() && result.getBoolean(1);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
