package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.jdbc.internal.SchemaRevision;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "fence",
        header = "Hold new leases back after a restore or a move, until they cannot repeat a key.",
        description = {
            "Run it on the new database after the old one has stopped, and before any node starts.",
            "%nExample:",
            "  firnid fence --url postgres://owner@localhost/shop"
        })
final class FenceCommand extends Subcommand {
    record FenceReport(String database, Instant notBefore) {}

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        try (Connection connection = database.connect(terminal());
                Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(30);
            int revision = SchemaRevision.of(connection);
            if (revision < 2) {
                throw new ConfigurationException("No fence was raised, because this database has "
                        + (revision == 0 ? "no firnid schema. Check --url, or run" : "an older firnid schema. Run")
                        + " `firnid install` first.");
            }
            try (ResultSet row = statement.executeQuery("SELECT firnid._millis(firnid.raise_fence())")) {
                row.next();
                FenceReport report = new FenceReport(connection.getCatalog(), Instant.ofEpochMilli(row.getLong(1)));
                firnid.print(
                        report,
                        () -> terminal()
                                .say("The fence in " + report.database()
                                        + " is raised. Running nodes keep their leases."
                                        + " New leases wait for the lease duration plus 15 seconds, counted from when the next"
                                        + " node connects or renews."));
            }
        }
        return Firnid.OK;
    }
}
