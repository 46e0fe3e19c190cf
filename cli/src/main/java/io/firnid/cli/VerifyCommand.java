package io.firnid.cli;

import static io.firnid.migrations.internal.spec.Option.WIDEN_ONLY;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.engine.MigrationEngine;
import io.firnid.migrations.internal.spec.RunOptions;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.report.Verification;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        header = "Check migrated tables without stopping their writers.",
        description = {
            "It checks every migrated table unless you name some, and exits with 1 if something is wrong. Widening leaves no record, so such tables need --widen-only, with --table or --all.",
            "%nExample:",
            "  firnid verify --url postgres://owner@localhost/shop"
        },
        footer = {"%nMore examples:", "  firnid verify --table visits --widen-only"})
final class VerifyCommand extends Subcommand {
    private static final int SHORT_LIST = 40;

    record VerifyReport(boolean passed, List<String> tables, List<String> problems, List<String> notes) {}

    @Option(names = "--table", paramLabel = "TABLE", description = SharedHelp.TABLES)
    List<String> names = new ArrayList<>();

    @Option(names = "--widen-only", description = SharedHelp.WIDENED)
    boolean widenOnly;

    @Option(names = "--verbose", description = SharedHelp.VERBOSE)
    boolean verbose;

    @Mixin
    final ReferenceOptions references = new ReferenceOptions();

    @Option(names = "--all", description = SharedHelp.NARROW_TABLES)
    boolean all;

    @Mixin
    final TenantOption tenants = new TenantOption();

    @Mixin
    final SpecOption spec = new SpecOption();

    @Mixin
    final AcceptOption accept = new AcceptOption();

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        Optional<List<TableRequest>> inFile = spec.tables(widenOnly || all || !names.isEmpty());
        if (all && (!widenOnly || !names.isEmpty())) {
            throw new ConfigurationException(
                    "--all goes with --widen-only, and with no --table. Without any of them, every migrated table is examined.");
        } else if (widenOnly && !all && names.isEmpty()) {
            throw spec.missing();
        }
        references.requireOneTable(names);
        List<String> tables = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        try (Connection connection = database.connect(terminal());
                ProgressLines progress = new ProgressLines(terminal(), true)) {
            GroupOutcomes outcomes = new GroupOutcomes(firnid, connection, progress::say);
            MigrationEngine engine = new MigrationEngine(connection, accept.applyTo(RunOptions.DEFAULT));
            tenants.forEach(engine, progress, (schema, tenant) -> {
                String lead = schema.isEmpty() ? "" : schema + ": ";
                outcomes.attempt(schema, List.of(), () -> verify(tenant, inFile))
                        .flatMap(found -> found)
                        .ifPresent(found -> {
                            tables.addAll(TenantOption.labels(schema, found.tables()));
                            found.problems().forEach(problem -> problems.add(lead + problem));
                            found.notes().forEach(note -> notes.add(lead + note));
                        });
            });
            progress.close();
            boolean passed = problems.isEmpty() && outcomes.all().isEmpty();
            firnid.print(new VerifyReport(passed, tables, problems, notes), () -> {
                terminal()
                        .say((passed ? "Verified: " : "Verification failed: ")
                                + (all && passed
                                        ? "no key or foreign key is narrower than bigint."
                                        : tenants.pattern == null
                                                ? String.join(", ", tables)
                                                : Formats.shortList(tables)));
                terminal().list("Notes", notes, verbose ? Integer.MAX_VALUE : SHORT_LIST);
                terminal().list("Problems", problems);
            });
            return problems.isEmpty() || !outcomes.all().isEmpty()
                    ? outcomes.finish()
                    : firnid.failQuietly(
                            Failure.trouble("Verification found " + Formats.count(problems.size(), "problem") + "."),
                            List.of());
        }
    }

    /** Empty if nothing is left to widen. */
    private Optional<Verification> verify(MigrationEngine engine, Optional<List<TableRequest>> inFile) {
        List<TableRequest> tables = (all
                        ? engine.narrowTables()
                        : inFile.orElseGet(() -> namedOrMigrated(names, engine)))
                .stream()
                        .map(table -> widenOnly ? table.with(WIDEN_ONLY, "") : table)
                        .map(references::applyTo)
                        .toList();
        return tables.isEmpty() ? Optional.empty() : Optional.of(engine.verify(tables));
    }

    static List<TableRequest> namedOrMigrated(List<String> names, MigrationEngine engine) {
        List<TableRequest> tables = names.isEmpty()
                ? engine.migratedTables().stream()
                        .map(TableRequest::table)
                        .map(TableOptions::named)
                        .toList()
                : names.stream().map(TableOptions::named).toList();
        if (tables.isEmpty()) {
            throw new ConfigurationException(
                    "No table in this database has been migrated, or its record is lost. Check --url, or see `firnid inspect`. An online migration counts from constrain on. Widening leaves no record: name such a table, with --widen-only.");
        }
        return tables;
    }
}
