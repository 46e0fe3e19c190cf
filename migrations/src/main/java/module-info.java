/** Moves existing rows onto new keys, from Flyway or from code. */
@SuppressWarnings("module") // Some modules named after "to" are absent when this one is compiled.
module io.firnid.migrations {
    requires transitive io.firnid.jdbc;
    requires org.snakeyaml.engine;
    requires static flyway.core;
    requires static org.jspecify;

    exports io.firnid.migrations;
    exports io.firnid.migrations.report;
    exports io.firnid.migrations.internal.engine to
            io.firnid.liquibase;
    exports io.firnid.migrations.internal.spec to
            io.firnid.liquibase;
    exports io.firnid.migrations.internal.specfile to
            io.firnid.liquibase;

    // The jdbc module reads the SQL files of these packages.
    opens io.firnid.migrations.internal.model to
            io.firnid.jdbc;
    opens io.firnid.migrations.internal.plan to
            io.firnid.jdbc;
    opens io.firnid.migrations.internal.plan.inplace to
            io.firnid.jdbc;
    opens io.firnid.migrations.internal.plan.online to
            io.firnid.jdbc;
    opens io.firnid.migrations.internal.plan.prepared to
            io.firnid.jdbc;
    opens io.firnid.migrations.internal.run to
            io.firnid.jdbc;
    opens io.firnid.migrations.internal.schema to
            io.firnid.jdbc;
    opens io.firnid.migrations.internal.trial to
            io.firnid.jdbc;
}
