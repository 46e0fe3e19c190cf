package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.jdbc.FirnidSchema;
import io.firnid.jdbc.internal.SchemaRevision;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "install",
        header = "Install or upgrade the firnid schema.",
        description = {
            "Use it where the application's own role may not do that.",
            "%nExample:",
            "  firnid install --url postgres://owner@localhost/shop"
        },
        footer = {"%nMore examples:", "  firnid install --print-sql > V1__firnid.sql"})
final class InstallCommand extends Subcommand {
    @Option(names = "--print-sql", description = "Only print the script, without connecting.")
    boolean printSql;

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        if (printSql) {
            firnid.print(
                    Map.of("sql", FirnidSchema.sql()), () -> terminal().out().print(FirnidSchema.sql()));
            return Firnid.OK;
        }
        try (Connection connection = database.connect(terminal())) {
            FirnidSchema.install(connection);
            if (SchemaRevision.of(connection) < SchemaRevision.LATEST) {
                throw new ConfigurationException("The firnid schema was not upgraded. Run this on the primary, as the"
                        + " owner of the schema, while no migration is running.");
            }
            String name = connection.getCatalog();
            firnid.print(
                    Map.of("installed", true, "database", name),
                    () -> terminal().say("The firnid schema in " + name + " is up to date."));
        }
        return Firnid.OK;
    }
}
