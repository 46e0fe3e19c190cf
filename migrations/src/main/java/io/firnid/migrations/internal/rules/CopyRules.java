package io.firnid.migrations.internal.rules;

import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.OldKeys;
import io.firnid.migrations.internal.model.OnlineResolver;
import io.firnid.migrations.internal.model.RecordedTime;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Publication;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.schema.TableFacts;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** What a table needs to be replaced by a copy, and whether a later run asks for what was prepared. */
public final class CopyRules {
    private CopyRules() {}

    static void check(HelperObjects helpers, Findings findings) {
        Migration migration = helpers.migration();

        for (List<Table> tree : migration.rewritten()) {
            tree.forEach(table -> replaceable(migration, table, findings));
        }

        if (!helpers.state().reached(Phase.EXPAND)
                && !helpers.hasPrivateSchema()
                && !migration.rewritten().isEmpty()) {
            findings.add(
                    Code.RUNNING_RELEASE,
                    "backups",
                    "This role may not create a schema for the copies, so row security keeps them private, and pg_dump fails for a role that neither owns them nor has BYPASSRLS.",
                    "Grant this role CREATE on the database, or give such a backup --exclude-table='*.firnid_*' until the cutover.");
        }
        if (!helpers.online()
                && !helpers.state().reached(Phase.EXPAND)
                && migration.columns().stream().anyMatch(ColumnChange::isRetyped)) {
            findings.add(
                    Code.RUNNING_RELEASE,
                    "prepared statements",
                    "After the cutover, a prepared statement whose result has changed its type fails once on each connection.",
                    "Beforehand, give the application autosave=conservative in its JDBC URL.");
        }
        if (!migration.dependents().foreignKeys().isEmpty()) {
            findings.add(
                    Code.LATE_VALIDATION,
                    "foreign keys",
                    "The foreign keys from and to these tables are enforced throughout, and validated again after the cutover has committed.",
                    "");
        }
        if (helpers.state().exists() && !helpers.online()) {
            requireSame(helpers, findings);
        }
    }

    private static void replaceable(Migration migration, Table table, Findings findings) {
        Schema schema = migration.schema();
        TableFacts facts = schema.facts(table);
        TableRules.alterable(migration, table, findings);
        TableRules.requireCreate(schema, table, findings);
        if (facts.owned()
                && (!facts.mayActAsOwner()
                        || !(facts.ownerMayCreate() || schema.server().superuser()))) {
            findings.add(
                    Code.PRIVILEGE,
                    table,
                    "The copy of " + table + " must be given to the role " + facts.owner() + ".",
                    facts.mayActAsOwner()
                            ? "Grant it CREATE on the schema " + table.schema() + "."
                            : "Migrate as that role, or have it granted WITH SET TRUE.");
        }
        if (facts.owned() && !facts.seesAllRows()) {
            findings.add(
                    Code.PRIVILEGE,
                    table,
                    table + " forces row security, which would hide rows from the copy.",
                    "Migrate as a role with BYPASSRLS, or in place.");
        }
        if (schema.server().major() >= 18
                && schema.columns(table).stream().anyMatch(Column::generated)
                && schema.details().publications().stream().anyMatch(Publication::takesNewTables)) {
            findings.add(
                    Code.UNSUPPORTED_TABLE,
                    table,
                    table
                            + " has a generated column, so PostgreSQL would refuse changes to its copy under a publication of all tables.",
                    "Publish a list of tables instead, or migrate in place.");
        }
        if (facts.subscribed() && !schema.server().superuser()) {
            findings.add(
                    Code.PRIVILEGE,
                    table,
                    table + " is filled by a subscription, which knows it by its OID and would pass the copy over.",
                    "Migrate as a superuser, or in place.");
        }
        schema.details().publications().stream()
                .filter(publication -> publication.closed().contains(table.oid()))
                .forEach(publication -> findings.add(
                        Code.PRIVILEGE,
                        publication.name(),
                        "The copy of " + table + " must be added to the publication " + publication.name() + ".",
                        "Migrate as a member of its owner."));
        if (facts.labelled()) {
            findings.add(Code.NOT_CARRIED
                    .of(
                            table,
                            table + " is replaced by a copy without its security labels.",
                            "Migrate in place, or label it again afterwards.")
                    .blockingIf(migration.hasRows()));
        }
        for (Column column : schema.columns(table)) {
            schema.sequence(column.sequence())
                    .filter(sequence -> !column.identity().isEmpty())
                    .ifPresent(
                            sequence -> KeyRules.requireUnshared(sequence, new TableColumn(table, column), findings));
        }
        if (!table.partition() && !table.parents().isEmpty()) {
            Set<String> order = new LinkedHashSet<>();
            table.parents()
                    .forEach(
                            parent -> schema.columns(schema.table(parent)).forEach(column -> order.add(column.name())));
            List<String> names =
                    schema.columns(table).stream().map(Column::name).toList();
            order.addAll(names);
            if (!List.copyOf(order).equals(names)) {
                findings.add(
                        Code.UNSUPPORTED_TABLE,
                        table,
                        table
                                + " has a column of its own before one that it inherits, and no copy can have that order.",
                        "Migrate in place.");
            }
        }
    }

    /** What was asked of a table, in words, as far as the prepared work depends on it. */
    public static Map<String, String> asked(Migration migration, Table table) {
        Map<String, String> asked = new TreeMap<>();
        asked.put(
                "asked.key",
                migration
                        .key(table)
                        .map(key -> key.timed()
                                .map(format -> (key.keepsKeys() ? "keep-keys and " : "") + format)
                                .orElse(
                                        migration.reverts()
                                                ? key.restored()
                                                        .map(OldKeys::toString)
                                                        .orElse("integer keys")
                                                : "widen-only"))
                        .orElse("no new key"));
        asked.put(
                "asked.public_id",
                migration
                        .publicId(table)
                        .map(publicId -> "the public ID " + publicId.name())
                        .orElse("no new public ID"));
        migration
                .key(table)
                .filter(key -> key.legacyColumn().isPresent())
                .map(KeyChange::request)
                .ifPresent(request -> {
                    asked.put("asked.clamp", request.has(Option.CLAMP) ? "clamp-times" : "no clamp-times");
                    asked.put(
                            "asked.fallback",
                            request.value(Option.FALLBACK)
                                    .map(time -> "the fallback time " + time)
                                    .orElse("no fallback time"));
                });
        return asked;
    }

    private static void requireSame(HelperObjects helpers, Findings findings) {
        Migration migration = helpers.migration();
        RunState state = helpers.state();
        Schema schema = helpers.schema();
        String remedy = "Ask for the same, or roll it back and prepare again.";
        Set<List<String>> held = migration.keys().stream()
                .flatMap(key -> key.references().stream()
                        .map(reference -> List.of(
                                key.table().sql(),
                                HelperObjects.entry(reference.tableColumn()),
                                reference.typeValue())))
                .collect(toSet());
        for (Table table : migration.named()) {
            BiConsumer<String, String> differs = (was, now) -> findings.add(
                    Code.DIFFERENT_REQUEST, table, table + " was prepared with " + was + ", not " + now + ".", remedy);
            StoredFields entry = state.entry(RunState.TABLE, table.sql());
            asked(migration, table)
                    .forEach((field, now) -> entry.find(field)
                            .filter(was -> !was.equals(now))
                            .ifPresent(was -> differs.accept(was, now)));
            migration
                    .key(table)
                    .flatMap(key -> RecordedTime.difference(
                            schema,
                            key.key(),
                            OnlineResolver.recorded(state.entry(RunState.KEY, table.sql())),
                            key.request()))
                    .ifPresent(both -> differs.accept(both.get(0), both.get(1)));
        }
        for (StoredFields entry : state.entries(RunState.REFERENCE).values()) {
            entry.table(schema)
                    .flatMap(table -> schema.column(table, entry.text("old")))
                    .filter(tableColumn -> entry.is("declared")
                            && !held.contains(List.of(
                                    entry.text("parent"), HelperObjects.entry(tableColumn), entry.text("type_value"))))
                    .ifPresent(tableColumn -> findings.add(
                            Code.DIFFERENT_REQUEST,
                            tableColumn,
                            "The reference " + tableColumn
                                    + " was prepared, but is not declared now, and would keep old keys.",
                            remedy));
        }
    }
}
