package io.firnid.migrations.internal.rules;

import static io.firnid.migrations.internal.sql.SqlText.join;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.NameLookup;
import io.firnid.migrations.internal.model.OnlineResolver;
import io.firnid.migrations.internal.model.PublicIdChange;
import io.firnid.migrations.internal.model.RecordedTime;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.SnowflakeKeys;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Constraint;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The shapes that are unsafe under two releases at once, and what the user must change before a late phase. */
record OnlineRules(HelperObjects helpers, Findings findings) {
    private static final String PREPARE = " Use `firnid prepare`.";

    void check(Phase through) {
        Migration migration = helpers.migration();
        for (KeyChange key : migration.keys()) {
            key(key, through);
            key.references().forEach(reference -> reference(key, reference, through));
        }
        migration.tables().forEach(table -> table(table, through));
        if (helpers.state().exists()) {
            requireSame();
        }
        if (!helpers.state().reached(Phase.EXPAND)) {
            findings.add(
                    Code.RUNNING_RELEASE,
                    "prepared statements",
                    "A prepared SELECT * or RETURNING * fails once on each connection when a column comes or goes, and so does Hibernate's insert under an IDENTITY key.",
                    "Before constrain, give the application autosave=conservative in its JDBC URL, or hibernate.jdbc.use_get_generated_keys=false.");
            findings.add(
                    Code.RUNNING_RELEASE,
                    "column lists",
                    "From constrain on, INSERT ... SELECT *, COPY without a column list and NATURAL JOIN meet more columns.",
                    "Name the columns in such statements first.");
            findings.add(
                    Code.RUNNING_RELEASE,
                    "lastval",
                    "From constrain on, lastval() after an insert returns a number of Firnid's instead of the row's old key.",
                    "Use RETURNING or currval.");
        }
        if (!helpers.state().reached(Phase.SWITCH)) {
            findings.add(
                    Code.RUNNING_RELEASE,
                    "switch",
                    "From switch on, GROUP BY the old key alone no longer covers a table's other columns, and ON CONFLICT ON CONSTRAINT with the primary key's name means the new key.",
                    "");
        }
    }

    private void table(Table table, Phase through) {
        Schema schema = helpers.schema();
        Migration migration = helpers.migration();
        Optional<PublicIdChange> publicId = migration.publicId(table);
        List<String> names = migration.columns(table).stream()
                .map(column -> helpers.name(column.tableColumn()))
                .toList();
        if (schema.usesInheritance(table) || table.isPartitioned() || table.partition()) {
            findings.add(
                    Code.NOT_ONLINE,
                    table,
                    table
                            + " is split over partitions or heirs, whose primary key cannot be moved without stopping writers.",
                    PREPARE.strip());
        }
        for (ColumnChange column : migration.columns(table)) {
            if (!column.isRetyped() && !column.tableColumn().column().plainDomain() && schema.isLarge(table)) {
                findings.add(Code.LONG_LOCK
                        .of(
                                column.tableColumn(),
                                column.tableColumn() + " is of the domain " + column.type()
                                        + ", which has a constraint or a default. PostgreSQL rewrites the table, under the last lock, to give the new column that type.",
                                "Drop the domain's constraints and default for the time of the migration, or accept the wait.")
                        .blockingIf(helpers.state().reached(Phase.SWITCH)));
            }
        }
        for (String name :
                helpers.state().swapped() || helpers.state().hasHelperColumns() ? List.<String>of() : names) {
            if (schema.column(table, name).isPresent()
                    || !SqlText.fits(name)
                    || Collections.frequency(names, name) > 1
                    || publicId.filter(added -> added.name().equals(name)).isPresent()) {
                findings.add(
                        Code.NAME_TAKEN,
                        table + "." + name,
                        table + "." + name + " cannot be added: the name is taken or too long.",
                        "Name another new column.");
            }
        }
        publicId.filter(change -> change.existing() != null
                        && !helpers.state()
                                .entry(RunState.PUBLIC_ID, table.sql())
                                .is("kept"))
                .ifPresent(change -> findings.add(
                        Code.NOT_ONLINE,
                        table,
                        table + "." + change.name() + " exists but lacks NOT NULL, a default or a unique index.",
                        "Complete it, name another column, or choose no public ID." + PREPARE));
        Set<String> old = helpers.renames(table).keySet();
        for (Index index : schema.indexes(table)) {
            if (!index.uses(old) || helpers.owns(index)) {
                continue;
            }
            if (index.exclusion() || index.deferrable()) {
                findings.add(
                        Code.NOT_ONLINE,
                        index.name(),
                        "The constraint " + index.name() + " of " + table
                                + " is an exclusion or a deferrable one, so its twin cannot take over without stopping writers.",
                        PREPARE.strip());
            }
        }
        if (!Collections.disjoint(table.primaryKey(), old)) {
            schema.facts(table)
                    .primaryKeyUsers()
                    .forEach(user -> findings.add(Code.USES_OLD_COLUMN
                            .of(
                                    user,
                                    "The " + user + " relies on the primary key of " + table + " in its GROUP BY.",
                                    "Before switch, group it by every column that it selects.")
                            .blockingIf(through.compareTo(Phase.SWITCH) >= 0)));
        }
    }

    private void key(KeyChange key, Phase through) {
        Schema schema = helpers.schema();
        TableColumn tableColumn = key.key();
        if (!(key.format() instanceof SnowflakeKeys) || tableColumn.column().isUuid()) {
            findings.add(
                    Code.NOT_ONLINE,
                    tableColumn,
                    "The online mode only gives Snowflake keys to a table with an integer key, which is not what is asked of "
                            + key.table() + ".",
                    "Use `firnid prepare`.");
        }
        if (key.allowsOrphans() || key.request().has(Option.LEGACY_KEY)) {
            findings.add(
                    Code.NOT_ONLINE,
                    tableColumn,
                    key.table() + ": online, the old key keeps its column, and orphans must be corrected.",
                    "Leave out legacy-key, keep-orphans and null-orphans, or use another way.");
        }
        if (!tableColumn.column().hasDefault()) {
            findings.add(Code.OLD_KEY_SOURCE
                    .of(
                            tableColumn,
                            tableColumn + " has no default, yet every row needs an old key until contract.",
                            "Before the new release runs, give it one that draws from the old release's sequence.")
                    .blockingIf(newReleaseWrites(through)));
        }
        schema.sequence(tableColumn.column().sequence())
                .filter(sequence -> sequence.used(Column.INTEGER_TYPES.getOrDefault(
                                tableColumn.column().baseType(), Long.MAX_VALUE))
                        > 0.9)
                .ifPresent(sequence -> findings.add(Code.OLD_KEY_SOURCE
                        .of(
                                tableColumn,
                                "The sequence " + sequence.name()
                                        + " is spent, or nearly, yet until contract every new row needs an old key from it.",
                                "Use `firnid prepare`, whose new release needs none; or widen the key first with `firnid prepare --widen-only`.")
                        .blockingIf(helpers.migration().hasRows()
                                && !helpers.state().reached(Phase.EXPAND))));
        ColumnUsers.of(schema, tableColumn, "")
                .forEach(user -> findings.add(Code.OLD_KEY_IN_USE
                        .of(
                                user,
                                "The " + user + " uses " + tableColumn
                                        + ", which is NULL in rows added after contract.",
                                "Move it to " + helpers.name(tableColumn) + ".")
                        .blockingIf(
                                through == Phase.CONTRACT && helpers.migration().hasRows())));
        Set<Constraint> known = key.references().stream()
                .flatMap(reference -> helpers.directForeignKeys(key, reference.tableColumn()).stream())
                .collect(toSet());
        for (Constraint found : schema.foreignKeysTo(key.table())) {
            if (found.parentColumns().contains(tableColumn.name())
                    && !helpers.usesHelper(found)
                    && !known.contains(found)) {
                findings.add(Code.USES_OLD_COLUMN
                        .of(
                                found.name(),
                                "The foreign key " + found.name() + " of " + schema.table(found.table()) + " refers to "
                                        + tableColumn + ", which new rows will lack.",
                                "Before contract, make it refer to " + helpers.name(tableColumn) + ".")
                        .blockingIf(through == Phase.CONTRACT));
            }
        }
    }

    private void reference(KeyChange key, Reference reference, Phase through) {
        Schema schema = helpers.schema();
        TableColumn tableColumn = reference.tableColumn();
        Column column = tableColumn.column();
        if (!(reference instanceof Reference.Single)
                || reference.isText()
                || !reference.otherKeys().isEmpty()) {
            findings.add(
                    Code.NOT_ONLINE,
                    tableColumn,
                    tableColumn
                            + " is an array, is text or refers to several tables, which the online mode cannot keep in step both ways.",
                    "Use `firnid prepare`.");
        }
        if (column.hasDefault()
                && !column.generated()
                && !String.valueOf(column.defaultValue()).startsWith("NULL")) {
            findings.add(
                    Code.NOT_ONLINE,
                    tableColumn,
                    tableColumn + " has a default, which would overrule the reference that a new release writes.",
                    "Drop the default." + PREPARE);
        }
        List<Constraint> direct = helpers.directForeignKeys(key, tableColumn);
        for (Constraint found : schema.foreignKeysFrom(tableColumn.table())) {
            if (found.columns().contains(tableColumn.name()) && !direct.contains(found) && !helpers.owns(found)) {
                findings.add(
                        Code.NOT_ONLINE,
                        tableColumn,
                        tableColumn + " reaches " + key.key() + " through the foreign key " + found.name()
                                + ", which is composite or leads through another table.",
                        PREPARE.strip());
            }
        }

        // A trigger that lists the old column has the new one added to its list.
        ColumnUsers.of(schema, tableColumn, tableColumn.name())
                .forEach(user -> findings.add(Code.USES_OLD_COLUMN
                        .of(
                                user,
                                "The " + user + " uses " + tableColumn + ".",
                                "Before contract, move it to " + helpers.name(tableColumn) + ".")
                        .blockingIf(through == Phase.CONTRACT)));
    }

    /** Whether the run goes as far as letting the new release write beside the old one. */
    private boolean newReleaseWrites(Phase through) {
        return through.compareTo(Phase.CONSTRAIN) >= 0
                && !helpers.state().reached(Phase.CONSTRAIN)
                && helpers.migration().hasRows();
    }

    /** Once a run is under way the tables' names will do, but whatever else is said must be what it was begun with. */
    private void requireSame() {
        Migration migration = helpers.migration();
        Schema schema = helpers.schema();
        for (KeyChange key : migration.keys()) {
            TableRequest request = migration.request(key.table());
            if (!request.described()) {
                continue;
            }
            Map<TableColumn, String> chosen = helpers.chosen(key, findings);
            StoredFields recorded = OnlineResolver.recorded(
                    helpers.state().entry(RunState.KEY, key.table().sql()));
            boolean kept = recorded.find("legacy").isEmpty();
            same(
                    "the new key " + key.table() + "." + helpers.name(key.key()) + (kept ? ", with keep-keys" : ""),
                    helpers.name(key.key()).equals(chosen.get(key.key()))
                            && kept == request.has(Option.KEEP_KEYS)
                            && Stream.of(Option.PUBLIC_ID_ONLY, Option.WIDEN_ONLY, Option.UUID_V7)
                                    .noneMatch(request::has));
            key.references()
                    .forEach(reference -> same(
                            "the new column " + helpers.name(reference.tableColumn()) + " for "
                                    + reference.tableColumn(),
                            helpers.name(reference.tableColumn()).equals(chosen.get(reference.tableColumn()))));
            new NameLookup(schema, findings)
                    .declared(request)
                    .forEach(reference -> same(
                            "no reference " + reference.tableColumn(), chosen.containsKey(reference.tableColumn())));
            RecordedTime.difference(schema, key.key(), recorded, request)
                    .ifPresent(both -> same(both.get(0) + " of " + key.table() + ", not " + both.get(1), false));
        }
        for (Table table : migration.named()) {
            TableRequest request = migration.request(table);
            Optional<String> added = migration.publicId(table).map(PublicIdChange::name);
            if (request.described()) {
                same(
                        added.map(name -> "the public ID " + table + "." + name)
                                .orElse("no new public ID for " + table),
                        added.isPresent()
                                ? added.equals(request.publicIdColumn())
                                : request.publicIdColumn()
                                        .map(name -> schema.column(table, name).isPresent())
                                        .orElse(true));
                same(
                        "no new key for " + table,
                        request.has(Option.PUBLIC_ID_ONLY)
                                || !migration.columns(table).isEmpty()
                                || schema.record(table).isPresent());
            }
        }
    }

    private void same(String what, boolean same) {
        if (!same) {
            String tables = join(helpers.migration().named(), Table::label);
            findings.add(
                    Code.DIFFERENT_REQUEST,
                    tables,
                    "The online migration of " + tables + " was begun with " + what + ".",
                    "Ask for the same, or roll it back first.");
        }
    }
}
