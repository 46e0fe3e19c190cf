package io.firnid.migrations.internal.survey;

import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.ColumnName;
import java.util.Optional;

/** Writes names as a user would type them in a spec file or on the command line. */
public record SpecNames(Schema schema) {
    public ColumnName of(TableColumn tableColumn) {
        return new ColumnName(of(tableColumn.table()), of(tableColumn.column()));
    }

    /** The plain name where nothing in it can be misread, and otherwise the quoted one. */
    public String of(Table table) {
        return table.label().matches("[\\p{L}\\p{N}_.]+")
                        && schema.find(table.label()).equals(Optional.of(table))
                ? table.label()
                : table.sql();
    }

    public String of(Column column) {
        return column.name().matches("[\\p{L}\\p{N}_]+") ? column.name() : column.sql();
    }
}
