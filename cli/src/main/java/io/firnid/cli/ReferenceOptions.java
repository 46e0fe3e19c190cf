package io.firnid.cli;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.spec.ColumnName;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.specfile.TableOption;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** How the references to a migrated table have changed since its migration. */
final class ReferenceOptions {

    @Option(
            names = {"--referenced-by", "--reference"},
            paramLabel = "TABLE.COLUMN",
            description = SharedHelp.REFERENCED_BY)
    List<String> references = new ArrayList<>();

    @Option(
            names = "--polymorphic-reference",
            paramLabel = "TABLE.COLUMN:TYPE_COLUMN=VALUE",
            description = SharedHelp.POLYMORPHIC_REFERENCE)
    List<String> polymorphic = new ArrayList<>();

    @Option(
            names = "--not-referenced-by",
            paramLabel = "TABLE.COLUMN[:TYPE_COLUMN=VALUE]",
            description = SharedHelp.NOT_REFERENCED_BY)
    List<String> unrelated = new ArrayList<>();

    void requireOneTable(List<String> names) {
        if (names.size() != 1 && !(references.isEmpty() && polymorphic.isEmpty() && unrelated.isEmpty())) {
            throw new ConfigurationException("A reference concerns one table. Name that --table by itself.");
        }
    }

    TableRequest applyTo(TableRequest named) {
        TableRequest table = named;
        for (String column : references) {
            table = table.withReference(ColumnName.parse(column));
        }
        for (String reference : polymorphic) {
            table = TableOption.POLYMORPHIC_REFERENCE.apply(table, "--polymorphic-reference", reference);
        }
        for (String column : unrelated) {
            table = TableOption.NOT_REFERENCED_BY.apply(table, "--not-referenced-by", column);
        }
        return table;
    }
}
