package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.join;

import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.ColumnDefaults;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.WideKeys;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Sequence;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What passes from a table to its copy in the swap: its owner, its sequences, its name, its defaults and its storage parameters. */
record SwappedTable(HelperObjects helpers, TableCopy copy) {
    /** Brings the copy into its table's schema. */
    List<String> move() {
        return helpers.hasPrivateSchema()
                ? List.of(copy.alter("SET SCHEMA " + identifier(copy.table.schema())))
                : List.of();
    }

    private String moved() {
        return copy.table.inSameSchema(copy.name());
    }

    /** While the table is still there. */
    List<String> before() {
        Schema schema = helpers.schema();
        List<String> sql = new ArrayList<>(List.of(
                "ALTER TABLE " + moved() + " DISABLE ROW LEVEL SECURITY",
                "ALTER TABLE " + moved() + " OWNER TO "
                        + schema.facts(copy.table).owner()));
        for (Column column : schema.columns(copy.table)) {
            column.ownedSequences()
                    .forEach(sequence ->
                            sql.add("ALTER SEQUENCE " + sequence + " OWNED BY " + moved() + "." + column.sql()));
            identity(column).ifPresent(sequence -> {
                // Any change to a sequence makes its other users wait, so none can draw from it unseen.
                sql.add("ALTER SEQUENCE " + sequence.name() + (sequence.cycle() ? " CYCLE" : " NO CYCLE"));
                sql.add("SELECT set_config(" + position(column) + ", last_value || ' ' || is_called, true) FROM "
                        + sequence.name());
            });
        }
        if (schema.facts(copy.table).subscribed()) {
            // A subscription knows its tables by their OIDs, and passes any other over in silence.
            sql.add("UPDATE pg_catalog.pg_subscription_rel SET srrelid = " + literal(moved())
                    + "::regclass WHERE srrelid = " + copy.table.oid());
        }
        return sql;
    }

    /** Once it is gone. Parents come first, and take their hidden columns from their partitions and heirs. */
    List<String> rename() {
        Schema schema = helpers.schema();
        Table table = copy.table;
        List<String> sql =
                new ArrayList<>(List.of("ALTER TABLE " + moved() + " RENAME TO " + identifier(table.name())));
        if (!table.partition()) {
            sql.add(table.alter(join(copy.hidden, field -> "DROP COLUMN " + field.sql())));
        }
        List<String> wanted = schema.storage(table).options();
        List<String> found = copy.existing()
                .map(existing -> schema.storage(existing).options())
                .orElse(wanted);
        if (!found.equals(wanted) && !found.isEmpty()) {
            sql.add(table.alter("RESET (" + join(found, option -> option.split(" ", 2)[0]) + ")"));
        }
        if (!found.equals(wanted) && !wanted.isEmpty()) {
            sql.add(table.alter("SET (" + String.join(", ", wanted) + ")"));
        }
        return sql;
    }

    List<String> complete() {
        List<String> sql = new ArrayList<>();
        for (Column column : helpers.schema().columns(copy.table)) {
            TableColumn own = new TableColumn(copy.table, column);
            Optional<ColumnChange> change = Optional.ofNullable(copy.changes.get(column.name()));
            if (!column.generated() && !getsNewSource(column)) {
                sql.addAll(change.map(found -> ColumnDefaults.restate(
                                found,
                                own,
                                found.keepsTypeClass(),
                                found.translated().stream().findFirst().map(link -> helpers.map(link.key()))))
                        .orElse(Stream.ofNullable(column.defaultValue())
                                .map(value ->
                                        copy.table.alterOnly("ALTER COLUMN " + column.sql() + " SET DEFAULT " + value))
                                .toList()));
            }
            identity(column).ifPresent(sequence -> {
                sql.add(own.alter("ADD "
                        + sequence.identity(
                                column, change.map(ColumnChange::baseType).orElse(sequence.type()))));
                sql.add(Template.of(
                                "SELECT setval(<name>, split_part(<position>, ' ', 1)::bigint, split_part(<position>, ' ', 2)::boolean)")
                        .with("name", literal(sequence.name()))
                        .with("position", "current_setting(" + position(column) + ")")
                        .fill());
                sql.add(Ddl.revokeDefaults(sequence.name()));
                sql.addAll(Ddl.comment("SEQUENCE " + sequence.name(), sequence.comment()));
                sequence.grants().forEach(grant -> sql.add(Ddl.grant(grant, " ON SEQUENCE " + sequence.name())));
            });
        }
        for (TableCopy.CopyColumn field :
                copy.fields.stream().filter(TableCopy.CopyColumn::notNull).toList()) {
            CopyConstraints.notNullName(helpers.schema(), copy, field)
                    .ifPresent(name -> sql.add(SqlText.dynamic(Template.of("""
                    (SELECT format('ALTER TABLE %s RENAME CONSTRAINT %I TO %I', conrelid::regclass, conname, <name>)
                     FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND conkey = ARRAY[attnum]
                     WHERE conrelid = <table>::regclass AND contype = 'n' AND coninhcount = 0 AND attname = <column> AND conname <> <name>)""")
                            .with("name", literal(name))
                            .with("table", literal(copy.table.sql()))
                            .with("column", literal(field.name()))
                            .fill())));
        }
        return sql;
    }

    /** The sequence of an identity that stays. It is dropped with the table, and so is made anew. */
    private Optional<Sequence> identity(Column column) {
        return helpers.schema()
                .sequence(column.sequence())
                .filter(sequence -> !column.identity().isEmpty()
                        && !getsNewSource(column)
                        && Optional.ofNullable(copy.changes.get(column.name()))
                                .map(ColumnChange::keepsTypeClass)
                                .orElse(true));
    }

    private boolean getsNewSource(Column column) {
        return helpers.migration()
                .key(helpers.root(copy.table))
                .filter(key -> !helpers.online()
                        && !(key.format() instanceof WideKeys)
                        && key.key().name().equals(column.name()))
                .isPresent();
    }

    private String position(Column column) {
        return "'firnid.position_" + copy.table.oid() + "_" + column.number() + "'";
    }
}
