package io.firnid.migrations.internal.plan.inplace;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.ColumnDefaults;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** All that happens to one table, gathered so that it is rewritten once. */
final class Alteration {
    final Table table;
    final List<String> before = new ArrayList<>();
    final List<String> after = new ArrayList<>();
    final Digest was = new Digest();
    final Digest now = new Digest();

    /** Each clause is given the number of copies of key maps that the statement holds. */
    private final List<IntFunction<String>> clauses = new ArrayList<>();

    private int lookups;

    Alteration(Table table) {
        this.table = table;
    }

    void clause(String clause) {
        clauses.add(copies -> clause);
    }

    /** Gives a column a type, and the values of an expression. */
    void retype(String column, String type, String value) {
        clause("ALTER COLUMN " + column + " TYPE " + type + " USING " + value);
    }

    /** Gives a column a type, and values that are looked up in key maps. Its default follows as far as it can. */
    void translate(Schema schema, ColumnChange column, String type, Function<KeyChange, KeyMap> maps) {
        TableColumn tableColumn = column.tableColumn();
        lookups += column.translated().size();
        clauses.add(copies -> "ALTER COLUMN " + tableColumn.sql() + " TYPE " + type
                + tableColumn.column().collation() + " USING "
                + column.value(
                        "",
                        (link, old) -> maps.apply(link.key())
                                .translate(old, tableColumn.column().isArray(), link.missing(), copies)));
        if (column.translated().isEmpty()) {
            Stream.of(was, now)
                    .forEach(digest -> digest.plain(
                            "t." + tableColumn.sql(), tableColumn.column().baseType()));
        }
        if (tableColumn.column().isText()) {
            // A change of type resets how text is stored.
            schema.family(tableColumn).forEach(member -> after.addAll(Ddl.settings(member, member.name())));
        }
        if (column.links().get(0).reference() instanceof Reference.Polymorphic
                && !column.translated().isEmpty()) {
            String others = "CASE WHEN "
                    + column.translated().stream()
                            .map(link -> link.reference().applies("t."))
                            .collect(joining(" OR ")) + " THEN NULL ELSE t." + tableColumn.sql() + " END";
            Stream.of(was, now)
                    .forEach(digest -> digest.plain(others, tableColumn.column().baseType()));
        }
        boolean sameTypeClass = tableColumn.column().elementType().equals("uuid")
                == (type.startsWith("uuid")
                        || (type.equals(tableColumn.column().type())
                                && tableColumn.column().isUuid()));
        if (!column.isKey()
                && !sameTypeClass
                && !tableColumn.column().identity().isEmpty()) {
            before.add(Ddl.dropDefault(tableColumn));
        }
        for (TableColumn member : column.isKey() ? List.<TableColumn>of() : schema.family(tableColumn)) {
            if (member.column().defaultValue() != null) {
                before.add(member.table().alterOnly("ALTER COLUMN " + member.sql() + " DROP DEFAULT"));
                after.addAll(ColumnDefaults.restate(
                        column,
                        member,
                        sameTypeClass,
                        column.translated().stream()
                                .findFirst()
                                .map(link -> maps.apply(link.key()).table())));
            }
        }
    }

    boolean rewrites() {
        return !clauses.isEmpty();
    }

    /** The statements, for a table that has this many partitions and heirs, itself included. */
    List<String> rewrite(int familySize) {
        return clauses.isEmpty()
                ? before
                : concat(
                        before,
                        List.of(table.alter("\n  "
                                + clauses.stream()
                                        .map(clause -> clause.apply(lookups * familySize))
                                        .collect(joining(",\n  ")))));
    }
}
