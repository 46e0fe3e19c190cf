package io.firnid.migrations.internal.plan;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.finding.Acceptance;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.KeyFormat;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.OnMissingKey;
import io.firnid.migrations.internal.model.OnlineResolver;
import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.model.RecordedTime;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.SnowflakeKeys;
import io.firnid.migrations.internal.model.UnrelatedColumns;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Definition;
import io.firnid.migrations.internal.schema.Dependents;
import io.firnid.migrations.internal.schema.FreeNames;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Sequence;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.schema.Trigger;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.sql.Definitions;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.RunState;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The parts of a key's {@link KeyRecord}, which every way writes alike. */
public final class RecordParts {
    private RecordParts() {}

    /** What the request says. */
    public static Map<String, Object> asked(Schema schema, KeyChange key) {
        Map<String, Object> fields = new HashMap<>(RecordedTime.fields(key));
        key.timed().ifPresent(format -> fields.putAll(format.fields()));
        key.request().publicIdColumn().ifPresent(name -> fields.put("public_id", name));
        key.legacyColumn().ifPresent(name -> fields.put("legacy", name));
        fields.putAll(UnrelatedColumns.of(schema, key.request()).fields());
        Optional.ofNullable(key.key().column().sequence()).ifPresent(sequence -> fields.put("sequence", sequence));
        if (key.request().has(Option.KEEP_ORPHANS)) {
            fields.put("keep_orphans", true);
        }
        return fields;
    }

    /** The same, with what a revert needs to know of the key as it is now. */
    public static Map<String, Object> revertible(
            Migration migration, KeyChange key, String definitions, Acceptance accepted) {
        Column column = key.key().column();
        Map<String, Object> fields = asked(migration.schema(), key);
        fields.putAll(Map.of("type", column.baseType(), "definitions", definitions));
        fields.putAll(accepted(accepted));
        Optional.ofNullable(column.defaultValue()).ifPresent(value -> fields.put("default", value));
        migration.schema().sequence(column.sequence()).ifPresent(sequence -> {
            if (!column.identity().isEmpty()) {
                fields.putAll(Map.of(
                        "identity",
                        sequence.identity(column, sequence.type()),
                        "identity_sequence",
                        sequence.description()));
            }
        });
        raisedSequence(migration.schema(), key)
                .ifPresent(sequence ->
                        fields.putAll(Map.of("sequence_type", sequence.type(), "sequence_max", sequence.max())));
        migration
                .publicId(key.table())
                .filter(publicId -> publicId.existing() == null)
                .ifPresent(publicId -> fields.put("public_id_added", true));
        return fields;
    }

    /**
     * The key's old sequence, if its limit rises. Nothing draws from it afterwards, but tools that load rows set it to the
     * highest key, and would fail.
     */
    public static Optional<Sequence> raisedSequence(Schema schema, KeyChange key) {
        return schema.sequence(key.key().column().sequence())
                .filter(sequence -> key.format() instanceof SnowflakeKeys
                        && key.key().column().identity().isEmpty()
                        && sequence.owned()
                        && sequence.increment() > 0
                        && sequence.isNarrow());
    }

    /** The statement that writes a record in a swap, with the figures that the run's state holds and what was disowned at its start. */
    public static String fromState(HelperObjects helpers, KeyChange key, String check, Map<String, Object> fields) {
        RunState state = helpers.state();
        Map<String, Object> all = new HashMap<>(fields);
        all.putAll(UnrelatedColumns.of(helpers.schema(), key.request())
                .plus(OnlineResolver.recorded(
                        state.entry(RunState.KEY, key.table().sql())))
                .fields());
        return KeyRecord.write(
                key.table(),
                check,
                all,
                "(" + state.details(RunState.MAP, key.table().sql())
                        + " - '{complete, indexed, settled, staged}'::text[])",
                key.references().stream()
                        .map(reference -> reference(reference, helpers.name(reference.tableColumn()), "0"))
                        .toList());
    }

    public static Map<String, Object> accepted(Acceptance accepted) {
        return accepted.choices().isEmpty()
                ? Map.of()
                : Map.of("accepted", String.join("\n", new TreeSet<>(accepted.choices())));
    }

    /** The hashes by which {@link Migration#restated} knows the definitions as they were. */
    public static String definitions(Migration migration, Dependents dependents) {
        Schema schema = migration.schema();
        Stream<Index> ofViews =
                dependents.views().stream().flatMap(view -> schema.indexes(schema.table(view.oid())).stream());
        return Stream.of(
                        Stream.concat(dependents.indexes().stream(), ofViews)
                                .filter(index -> !index.computed().isEmpty())
                                .map(Index::definition)
                                .map(migration::widened),
                        dependents.checks().stream()
                                .map(check ->
                                        migration.widened(check.definition()) + (check.valid() ? "" : " NOT VALID")),
                        dependents.triggers().stream().map(Trigger::definition),
                        dependents.others().stream().map(Definition::text))
                .flatMap(texts -> texts)
                .map(Definitions::hash)
                .distinct()
                .collect(joining(" "));
    }

    /** SQL for the objects of a key's references, once a run in place has translated them. */
    public static List<String> references(KeyChange key) {
        return key.references().stream()
                .map(reference -> reference(
                        reference,
                        reference.tableColumn().name(),
                        key.keepsKeys() || key.orphans(reference) == OnMissingKey.KEPT
                                ? Orphans.after(key, key.key(), reference).count()
                                : "0"))
                .toList();
    }

    /** SQL for a reference's object, under the name that its column has afterwards. */
    public static String reference(Reference reference, String column, String orphans) {
        TableColumn tableColumn = reference.tableColumn();
        Map<String, Object> fields = StoredFields.of(
                tableColumn.table(),
                Map.of(
                        "column",
                        column,
                        "type",
                        reference.isText()
                                ? tableColumn.column().type()
                                : tableColumn.column().baseType(),
                        "declared",
                        reference.declared()));
        if (reference.audit()) {
            fields.put("audit", true);
        }
        if (!column.equals(tableColumn.name()) && !column.equals(tableColumn.name() + "_snowflake")) {
            fields.put("old", tableColumn.name());
        }
        if (reference instanceof Reference.Polymorphic typed) {
            fields.putAll(Map.of("type_column", typed.typeColumn().name(), "type_value", typed.typeValue()));
        }
        return SqlText.json(fields) + " || jsonb_build_object('orphans', " + orphans + ")";
    }

    /** An aggregate over a map: how far keys lie after their rows' times, and how many times were replaced. */
    public static String spill(KeyFormat.Timed format) {
        return format.spill() + " AS spill, count(*) FILTER (WHERE replaced) AS replaced";
    }

    /** A revert needs to be told where the sequence stood, since an identity's is dropped and any other may be moved. */
    public static String sequencePosition(Schema schema, TableColumn key) {
        return schema.sequence(key.column().sequence())
                .filter(sequence ->
                        sequence.usable() || !key.column().identity().isEmpty())
                .map(sequence -> Sequence.position(sequence.name()))
                .orElse("NULL::bigint");
    }

    /** The name of the check that carries the record. */
    public static String checkName(KeyChange key, KeyFormat.Timed format, FreeNames names) {
        return names.free(key.table(), key.table().name(), "_" + format.name() + "_key");
    }

    /**
     * The statement that adds that check. Where there is a floor it refuses keys below it, so that a surviving old writer
     * fails loudly.
     */
    public static String addCheck(
            KeyChange key, String table, String name, String column, String floor, boolean validate) {
        boolean bounded = !key.keepsKeys()
                && key.format() instanceof SnowflakeKeys
                && !key.key().column().isUuid();
        String add = "ALTER TABLE " + table + " ADD CONSTRAINT " + identifier(name) + " CHECK (" + column;
        String end = validate ? ")" : ") NOT VALID";
        return bounded
                ? SqlText.dynamic(literal(add + " >= ") + " || " + floor + " || " + literal(end))
                : add + " IS NOT NULL" + end;
    }
}
