package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.plan.RecordParts;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.Definitions;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a copy must have before the swap, because adding it reads the rows: checks, NOT NULL, and the settings of its
 * columns. A check's comment is the hash of what it was made from.
 */
record CopyConstraints(HelperObjects helpers, CopyTree tree, Map<KeyChange, String> recordChecks) {
    private record CopyConstraint(String hash, String add) {}

    /** Drops what the tables have lost, which would refuse their rows. Parents come first, as their partitions' follow. */
    List<String> drop() {
        List<String> sql = new ArrayList<>();
        for (TableCopy copy : tree.copies) {
            Map<String, CopyConstraint> wanted = checks(copy);
            existing(copy).stream()
                    .filter(check -> !isCurrent(check, wanted))
                    .forEach(check -> sql.add(copy.alter("DROP CONSTRAINT IF EXISTS " + identifier(check.name()))));
        }
        return sql;
    }

    /** The same for NOT NULL, once the columns have their names. */
    List<String> relax() {
        return nullability(false);
    }

    /** The settings of the columns, which decide how rows are stored and analysed. */
    List<String> settings() {
        List<String> sql = new ArrayList<>();
        for (TableCopy copy : tree.copies) {
            for (TableCopy.CopyColumn field : copy.fields) {
                List<String> wanted =
                        field.original() == null ? List.of() : field.original().settings();
                List<String> found = current(copy, field).map(Column::settings).orElse(List.of());
                String alter = "ALTER TABLE ONLY " + copy.sql() + " ALTER COLUMN " + field.sql();
                if (!wanted.equals(found) || (tree.kept(copy).isEmpty() && !wanted.isEmpty())) {
                    found.stream()
                            .filter(setting -> !wanted.contains(setting))
                            .forEach(setting -> sql.add(reset(copy, field, alter, setting)));
                    wanted.forEach(setting -> sql.add(alter + " SET " + setting));
                }
            }
        }
        return sql;
    }

    /** Adds what is missing. The copies that stay must be up to date for that. */
    List<String> add() {
        List<String> sql = new ArrayList<>(nullability(true));
        for (TableCopy copy : tree.copies) {
            Map<String, CopyConstraint> wanted = checks(copy);
            Set<String> current = existing(copy).stream()
                    .filter(check -> isCurrent(check, wanted))
                    .map(Constraint::name)
                    .collect(toSet());
            wanted.forEach((name, check) -> {
                if (!current.contains(name)) {
                    sql.addAll(List.of(
                            check.add(),
                            "COMMENT ON CONSTRAINT " + identifier(name) + " ON " + copy.sql() + " IS "
                                    + literal(check.hash())));
                }
            });
        }
        return sql;
    }

    /** From PostgreSQL 18 on a NOT NULL has a name, which is that of the table's or the one that it would get there. */
    static Optional<String> notNullName(Schema schema, TableCopy copy, TableCopy.CopyColumn field) {
        Table root = copy.table;
        while (root.partition()) {
            root = schema.table(root.parents().get(0));
        }
        String fresh = SqlText.name(root.name(), "_" + SqlText.shortened(field.name(), 26) + "_not_null");
        return schema.server().major() < 18
                ? Optional.empty()
                : schema.constraints(copy.table).stream()
                        .filter(found ->
                                found.type().equals("n") && found.columns().contains(field.name()))
                        .map(Constraint::name)
                        .findFirst()
                        .or(() -> Optional.of(fresh));
    }

    private List<String> nullability(boolean required) {
        Schema schema = helpers.schema();
        List<String> sql = new ArrayList<>();
        for (TableCopy copy : tree.copies) {
            for (TableCopy.CopyColumn field : copy.fields) {
                boolean inherited = !copy.table.partition()
                        && field.original() != null
                        && !schema.storage(copy.table).localColumns().contains(field.name());
                boolean is = tree.kept(copy).isEmpty()
                        ? field.notNull()
                                && (!inherited
                                        || schema.origin(copy.table, field.name())
                                                .column()
                                                .notNull())
                        : current(copy, field).map(Column::notNull).orElse(false);
                if (field.notNull() == required && is != required) {
                    sql.add(copy.alter("ALTER COLUMN " + field.sql() + (required ? " SET" : " DROP") + " NOT NULL"));
                }
            }
        }
        return sql;
    }

    /** The column of a copy that stays, which may still have an earlier name. */
    private Optional<Column> current(TableCopy copy, TableCopy.CopyColumn field) {
        Column original = field.original();
        Optional<String> name = original == null
                ? Optional.of(field.name())
                : tree.progress(copy).find("name." + original.number());
        return tree.kept(copy)
                .flatMap(table -> name.flatMap(found -> helpers.schema().column(table, found)))
                .map(TableColumn::column);
    }

    private static String reset(TableCopy copy, TableCopy.CopyColumn field, String alter, String setting) {
        if (setting.startsWith("STORAGE")) {
            return SqlText.dynamic(Template.of("""
                    (SELECT <alter> || CASE typstorage WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' ELSE 'EXTENDED' END
                     FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = <table>::regclass AND attname = <column>)""")
                    .with("alter", literal(alter + " SET STORAGE "))
                    .with("table", literal(copy.sql()))
                    .with("column", literal(field.name()))
                    .fill());
        }
        return alter
                + (setting.startsWith("STATISTICS")
                        ? " SET STATISTICS -1"
                        : setting.startsWith("COMPRESSION")
                                ? " SET COMPRESSION DEFAULT"
                                : " RESET (n_distinct, n_distinct_inherited)");
    }

    private Map<String, CopyConstraint> checks(TableCopy copy) {
        Map<String, CopyConstraint> wanted = new LinkedHashMap<>();
        for (Constraint check : helpers.schema().constraints(copy.table)) {
            if (check.isCheck()
                    && check.valid()
                    && !check.inherited()
                    && helpers.migration().keeps(check)) {
                String definition = helpers.restated(check.definition());
                wanted.put(
                        check.name(),
                        new CopyConstraint(
                                Definitions.hash(definition),
                                copy.alter("ADD CONSTRAINT " + identifier(check.name()) + " " + definition)));
            }
        }
        helpers.migration()
                .key(copy.table)
                .ifPresent(key -> Optional.ofNullable(recordChecks.get(key))
                        .ifPresent(name -> wanted.put(
                                name,
                                new CopyConstraint(
                                        "record",
                                        helpers.online()
                                                ? copy.alter("ADD CONSTRAINT " + identifier(name) + " CHECK ("
                                                        + helpers.sql(key.key()) + " IS NOT NULL)")
                                                : RecordParts.addCheck(
                                                        key,
                                                        copy.sql(),
                                                        name,
                                                        key.key().sql(),
                                                        KeyUpdates.figure(helpers, key, "floor"),
                                                        true)))));
        return wanted;
    }

    private List<Constraint> existing(TableCopy copy) {
        return tree.kept(copy).stream()
                .flatMap(table -> helpers.schema().constraints(table).stream())
                .filter(check -> check.isCheck() && !check.inherited())
                .toList();
    }

    private static boolean isCurrent(Constraint check, Map<String, CopyConstraint> wanted) {
        return Optional.ofNullable(wanted.get(check.name()))
                .filter(found -> found.hash().equals(check.comment()))
                .isPresent();
    }
}
