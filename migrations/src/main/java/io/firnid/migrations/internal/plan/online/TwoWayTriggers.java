package io.firnid.migrations.internal.plan.online;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.firnid.jdbc.internal.Sql;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.model.SnowflakeKeys;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The triggers that keep one table's old and new references in step, whichever of the two a writer sets. They only ever complete
 * the row that is being written.
 *
 * <p>The first derives old references from new ones, so that the user's own triggers see what they always saw. The last derives new
 * from old, and so takes in whatever those triggers changed. A row that arrives before its parent sets the parent's other key aside
 * in the key's map, and the parent takes that key when it comes.
 */
record TwoWayTriggers(HelperObjects helpers, Table table) {
    /** The two directions, each by the side that the writer has given. */
    private enum WrittenSide {
        OLD("old_key", "new_key"),
        NEW("new_key", "old_key");

        final String knownSide;
        final String otherSide;

        WrittenSide(String knownSide, String otherSide) {
            this.knownSide = knownSide;
            this.otherSide = otherSide;
        }
    }

    List<String> ensure() {
        Schema schema = helpers.schema();
        Optional<KeyChange> parent =
                helpers.migration().key(table).filter(key -> !key.references().isEmpty());
        if (parent.isEmpty() && links().isEmpty()) {
            return helpers.state().swapped() ? SyncFunction.dropAll(schema, table) : List.of();
        }
        // The mere presence of a BEFORE UPDATE trigger makes every update lock its row first.
        String events = links().isEmpty() ? "BEFORE INSERT" : "BEFORE INSERT OR UPDATE";
        List<SyncFunction.SyncTrigger> calls = new ArrayList<>(List.of(
                SyncFunction.SyncTrigger.of(SyncFunction.first(schema, table, "firnid_to_old"), events, "to_old"),
                SyncFunction.SyncTrigger.of(SyncFunction.last(schema, table, "firnid_to_new"), events, "to_new")));
        parent.ifPresent(key -> {
            boolean unguarded = !lacksForeignKey(key).isEmpty();
            calls.add(SyncFunction.SyncTrigger.of("!firnid_delete", "BEFORE DELETE", "keys"));
            calls.add(SyncFunction.SyncTrigger.of(
                    "!firnid_key",
                    "AFTER " + (unguarded ? "INSERT OR " : "") + "UPDATE OF "
                            + key.key().sql(),
                    "keys"));
            if (unguarded) {
                calls.add(new SyncFunction.SyncTrigger("!firnid_truncate", "BEFORE TRUNCATE", "", "keys"));
            }
        });
        String body = fill(
                "sync-function.sql",
                Map.of(
                        "to_old", parent.map(key -> take(key, WrittenSide.NEW)).orElse("") + each("sync-to-old.sql"),
                        "to_new", parent.map(key -> take(key, WrittenSide.OLD)).orElse("") + each("sync-to-new.sql"),
                        "keys", parent.map(this::keep).orElse("")));
        return new SyncFunction(helpers, table, body, calls).ensure();
    }

    /** A trigger on {@code UPDATE OF} an old reference must also fire when the new release sets the new one. */
    List<String> extendUserTriggers() {
        Map<String, String> heirs = links().stream()
                .map(link -> link.reference().tableColumn())
                .collect(toMap(TableColumn::name, helpers::name));
        return UserTriggers.restate(
                helpers.schema(),
                table,
                columns -> concat(
                        columns,
                        columns.stream()
                                .flatMap(column -> Stream.ofNullable(heirs.get(column)))
                                .toList()));
    }

    /** In a fixed order, so that the function's text stays the same. */
    private List<ColumnChange.Link> links() {
        return helpers.migration().columns(table).stream()
                .filter(column -> !column.isKey())
                .sorted(Comparator.comparing(column -> column.tableColumn().sql()))
                .map(column -> column.links().get(0))
                .toList();
    }

    private String each(String template) {
        return links().stream()
                .map(link -> {
                    TableColumn column = link.reference().tableColumn();
                    String fresh = "NEW." + helpers.sql(column);
                    return fill(
                                    template,
                                    Map.of(
                                            "old", column.sql(),
                                            "new", helpers.sql(column),
                                            // The setting in which the first trigger tells the last what it left. What
                                            // triggers write in turn has its own.
                                            "seen",
                                                    "'firnid.seen_%08x_' || pg_trigger_depth()"
                                                            .formatted(SqlText.hash(HelperObjects.entry(column))),
                                            "to_old",
                                                    "IF " + fresh + " IS NULL THEN\nNEW." + column.sql()
                                                            + " := NULL;\nELSE\n" + find(link, WrittenSide.NEW)
                                                            + "\nEND IF;",
                                            "to_new", find(link, WrittenSide.OLD),
                                            // Without a foreign key, the parent may have come in a transaction that
                                            // could not see this row.
                                            "unchanged",
                                                    helpers.lacksForeignKey(link.key(), link.reference())
                                                            ? fresh + " := coalesce(" + parent(link, WrittenSide.OLD)
                                                                    + ", " + fresh + ")"
                                                            : "NULL"))
                            + "\n";
                })
                .collect(joining());
    }

    /** The statements that give a row the reference which it lacks. */
    private String find(ColumnChange.Link link, WrittenSide given) {
        TableColumn column = link.reference().tableColumn();
        KeyChange key = link.key();
        Map<String, String> names = names(key, given);
        names.putAll(Map.of(
                "held",
                        children(
                                sorted(key.references()),
                                child -> "c." + child.sql() + " = m.old_key AND c." + helpers.sql(child)
                                        + " = m.new_key"),
                "known", side(column, given.knownSide),
                "other", side(column, given.otherSide),
                "parent", parent(link, given),
                "fresh", given == WrittenSide.OLD ? helpers.columnDefault(key) : oldDefault(key),
                "no_parent", literal(column + " refers to no row of " + key.table() + ". Write that row first.")));
        return fill("find-key.sql", names);
    }

    /** SQL for the parent's other key. A row that refers to itself cannot be looked up before it is written. */
    private String parent(ColumnChange.Link link, WrittenSide given) {
        Map<String, String> names = names(link.key(), given);
        names.put("known", side(link.reference().tableColumn(), given.knownSide));
        String lookup = "(SELECT p.<other_key> FROM <table> p WHERE p.<known_key> = NEW.<known>)";
        return Template.of(
                        link.key().table().equals(table)
                                ? "CASE WHEN NEW.<known> = NEW.<known_key> THEN NEW.<other_key> ELSE " + lookup + " END"
                                : lookup)
                .with(names)
                .fill();
    }

    private String take(KeyChange key, WrittenSide given) {
        Map<String, String> names = names(key, given);
        String other = "NEW." + side(key.key(), given.otherSide);
        names.put(
                "drawn",
                given == WrittenSide.OLD
                        ? ((SnowflakeKeys) key.format()).isFromDefault(other)
                        : Optional.ofNullable(key.key().column().sequence())
                                .map(sequence -> other + " = currval(" + literal(sequence) + ")")
                                .orElse("true"));
        names.put(
                "held",
                children(
                        sorted(key.references()),
                        child -> Template.of("c.<known> = NEW.<key> AND c.<other> = wanted")
                                .with("known", side(child, given.knownSide))
                                .with("key", side(key.key(), given.knownSide))
                                .with("other", side(child, given.otherSide))
                                .fill()));
        return fill("take-key.sql", names) + "\n";
    }

    /** Keeps the keys that a row gives up, and refuses a row of whose two keys a child without a foreign key holds only one. */
    private String keep(KeyChange key) {
        String old = key.key().sql();
        String fresh = helpers.sql(key.key());
        return fill(
                "keep-keys.sql",
                Map.of(
                        "map", helpers.map(key),
                        "table", table.sql(),
                        "old", old,
                        "new", fresh,
                        "misled",
                                children(
                                        lacksForeignKey(key),
                                        child -> Template.of(
                                                        "(c.<old> = NEW.<old_key> OR TG_OP = 'INSERT' AND c.<new> = NEW.<new_key>) AND (c.<old>, c.<new>) <> (NEW.<old_key>, NEW.<new_key>)")
                                                .with("old", child.sql())
                                                .with("old_key", old)
                                                .with("new", helpers.sql(child))
                                                .with("new_key", fresh)
                                                .fill()),
                        "message",
                                literal("Other rows refer to one of the two keys of this row of " + table
                                        + ", but not to the other.")));
    }

    private List<Reference> lacksForeignKey(KeyChange key) {
        return sorted(key.references().stream()
                .filter(reference -> helpers.lacksForeignKey(key, reference))
                .toList());
    }

    private static List<Reference> sorted(List<Reference> references) {
        return references.stream()
                .sorted(Comparator.comparing(reference -> HelperObjects.entry(reference.tableColumn())))
                .toList();
    }

    /** SQL that is true if a referencing row {@code c} meets a condition. */
    private static String children(List<Reference> references, Function<TableColumn, String> condition) {
        return references.stream()
                .map(Reference::tableColumn)
                .map(child -> "EXISTS (SELECT FROM " + child.table().sql() + " c WHERE " + condition.apply(child) + ")")
                .reduce((first, second) -> first + " OR " + second)
                .orElse("false");
    }

    private Map<String, String> names(KeyChange key, WrittenSide given) {
        return new HashMap<>(Map.of(
                "map", helpers.map(key),
                "table", key.table().sql(),
                "known_side", given.knownSide,
                "other_side", given.otherSide,
                "known_key", side(key.key(), given.knownSide),
                "other_key", side(key.key(), given.otherSide)));
    }

    private String side(TableColumn column, String side) {
        return side.equals("old_key") ? column.sql() : helpers.sql(column);
    }

    private static String oldDefault(KeyChange key) {
        Column column = key.key().column();
        return column.identity().isEmpty()
                ? requireNonNullElse(column.defaultValue(), "NULL::bigint")
                : "nextval(" + literal(String.valueOf(column.sequence())) + ")";
    }

    private static String fill(String resource, Map<String, String> values) {
        return Template.of(Sql.resource(TwoWayTriggers.class, resource))
                .with(values)
                .fill();
    }
}
