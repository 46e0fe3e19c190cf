package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.migrations.Migrator;
import io.firnid.migrations.Rekey;
import io.firnid.migrations.internal.specfile.TableOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "revert",
        description = "Give migrated tables their old keys back, and number the rows added since.",
        footer = {
            "%nExamples:",
            "  firnid revert --url postgres://owner@localhost/shop --table orders --dry-run",
            "  firnid revert --all --drop-public-ids"
        })
final class RevertCommand extends Subcommand {
    @Option(names = "--table", paramLabel = "TABLE", order = 1, description = "A table to revert. Repeatable.")
    List<String> names = new ArrayList<>();

    @Option(names = "--all", order = 2, description = "Revert every migrated table.")
    boolean all;

    @Option(
            names = {"--referenced-by", "--reference"},
            paramLabel = "TABLE.COLUMN",
            order = 3,
            description =
                    "A column without a foreign key that has come to hold the one table's keys since. Repeatable.")
    List<String> references = new ArrayList<>();

    @Option(
            names = "--polymorphic-reference",
            paramLabel = "TABLE.COLUMN:TYPE_COLUMN=VALUE",
            order = 3,
            description = "The same, for the rows whose type column has this value. Repeatable.")
    List<String> polymorphic = new ArrayList<>();

    @Option(
            names = "--not-referenced-by",
            paramLabel = "TABLE.COLUMN",
            order = 4,
            description = "A column that was declared as one, and is no longer. Repeatable.")
    List<String> unrelated = new ArrayList<>();

    @Option(names = "--null-orphans", order = 5, description = "References to rows that no longer exist become NULL.")
    boolean nullOrphans;

    @Option(
            names = "--keep-orphans",
            order = 6,
            description = "They keep their new keys, in columns that keep the new type.")
    boolean keepOrphans;

    @Option(
            names = "--drop-public-ids",
            order = 7,
            description = "Also drop the public IDs that the migration added. URLs that hold them stop working.")
    boolean dropPublicIds;

    @Mixin
    final SpecOption spec = new SpecOption();

    @Mixin
    final RunOptions run = new RunOptions();

    @Mixin
    final DatabaseOptions database = new DatabaseOptions();

    @Override
    public Integer call() throws SQLException {
        Optional<List<Rekey>> inFile = spec.tables(all || !names.isEmpty());
        if (inFile.isEmpty() && all != names.isEmpty()) {
            throw new ConfigurationException("Say what to revert: --table, once for each, --spec or --all.");
        }
        if (names.size() != 1 && !(references.isEmpty() && polymorphic.isEmpty() && unrelated.isEmpty())) {
            throw new ConfigurationException("A reference concerns one table. Revert that --table by itself.");
        }
        if (nullOrphans && keepOrphans) {
            throw new ConfigurationException("Choose either --keep-orphans or --null-orphans.");
        }
        try (Connection connection = database.connect(terminal())) {
            Migrator migrator = run.migrator(connection).dropPublicIds(dropPublicIds);
            List<Rekey> tables = inFile.orElseGet(() -> VerifyCommand.namedOrMigrated(names, migrator)).stream()
                    .map(this::described)
                    .toList();
            run.perform(
                    firnid,
                    Way.REVERT,
                    () -> migrator.planRevert(tables),
                    progress -> migrator.revert(tables, progress),
                    List.of());
        }
        return Firnid.OK;
    }

    private Rekey described(Rekey named) {
        Rekey table = nullOrphans ? named.nullOrphans() : keepOrphans ? named.keepOrphans() : named;
        for (String column : references) {
            table = table.referencedBy(column);
        }
        for (String reference : polymorphic) {
            table = TableOption.POLYMORPHIC_REFERENCE.apply(table, "--polymorphic-reference", reference);
        }
        for (String column : unrelated) {
            table = table.notReferencedBy(column);
        }
        return table;
    }
}
