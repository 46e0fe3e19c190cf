package io.firnid.migrations;

import io.firnid.migrations.internal.spec.Declaration;
import io.firnid.migrations.internal.spec.RequestSyntax;
import io.firnid.migrations.internal.spec.RunOptions.Flag;
import java.util.List;

/** What the command and the Liquibase change ask of the engine, for tests that are written with the public API. */
public final class Internals {
    private Internals() {}

    /** The checksum that Liquibase's history holds. */
    public static int checksum(List<Rekey> tables) {
        return new Declaration(Rekey.requests(tables), null, null, null).checksum();
    }

    static Rekey fromCommandLine(String table) {
        return Rekey.of(List.of(Rekey.table(table).request().in(RequestSyntax.COMMAND_LINE)))
                .get(0);
    }

    static Migrator atStartup(Migrator migrator) {
        return migrator.with(migrator.options().with(Flag.AT_STARTUP, true));
    }
}
