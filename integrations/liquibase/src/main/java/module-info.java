/** A Liquibase change that migrates the tables of a spec file. */
module io.firnid.liquibase {
    requires io.firnid.migrations;
    requires liquibase.core;
    requires static org.jspecify;

    exports io.firnid.liquibase;

    provides liquibase.change.Change with
            io.firnid.liquibase.MigrateChange;
}
