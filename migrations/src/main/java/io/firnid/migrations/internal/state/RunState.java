package io.firnid.migrations.internal.state;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.Phase;
import io.firnid.migrations.internal.finding.Acceptance;
import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Way;
import io.firnid.migrations.internal.schema.FreeNames;
import io.firnid.migrations.internal.schema.Routine;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.StoredState;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.Trigger;
import io.firnid.migrations.internal.spec.KeySpace;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The table that holds an online or a prepared run until it is over. It lies beside the first named table, so it needs
 * no right in the {@code firnid} schema, and it holds names and figures only. The one exception is a time expression in
 * a {@link StoredRequest}.
 *
 * <p>Each row has a {@code kind}, a {@code name} and flat JSON {@code details}. The kinds are
 * {@code migration} (one row: format, mark, key space, direction, phase and progress) and the constants here.
 */
public record RunState(String schema, String name, Map<String, Map<String, Map<String, String>>> rows) {
    /** A run of format 1 does its slow work in the user's tables, and one of format 2 in copies. */
    public static final String FORMAT = "2";

    /** A table that was named, with what was asked of it. */
    public static final String TABLE = "table";
    /** The options of a named table, as a {@link StoredRequest}. */
    public static final String REQUEST = "request";
    /** One row: the run's settings by their names, and whether it is {@code paused}. Any terminal may change it. */
    public static final String SETTINGS = "settings";
    /** A key that changes, with its map and, under {@code record.}, the start of its {@link KeyRecord}. */
    public static final String KEY = "key";
    /** Online, a referencing column and the name of its new one. */
    public static final String REFERENCE = "reference";
    /** A public ID that the run adds. */
    public static final String PUBLIC_ID = "public_id";
    /** Whether a key's map is {@code complete}, and its {@code floor} and {@code highest} old key. */
    public static final String MAP = "map";
    /** A table that has a copy, by its OID: the stamps and columns that the copy was made for, and how far it has come. */
    public static final String COPY = "copy";

    /** A view that stands under another name until a materialised view under it is refreshed. */
    public static final String PARKED = "parked";

    /** A table whose new columns have yet to be sent to its subscribers or triggers. */
    public static final String UNSENT = "unsent";

    /** A table whose statistics objects were made anew, and have yet to be filled. */
    public static final String UNANALYSED = "unanalysed";

    /** A key whose record has yet to get the numbers of its orphans. */
    public static final String UNCOUNTED = "uncounted";
    /** In a revert, a column that holds keys of deleted rows which its old type cannot. */
    public static final String WIDE = "wide";

    /** A key whose map has yet to be cut down to the rows that a revert has renumbered. */
    public static final String RENUMBERED = "renumbered";
    /** A blocker that the user accepted. */
    public static final String ACCEPTED = "accepted";
    /** A foreign key that was added again and has yet to be validated. */
    public static final String UNVALIDATED = "unvalidated";
    /** A partitioned table's foreign key that has yet to adopt those of its partitions. */
    public static final String UNATTACHED = "unattached";
    /** A materialised view that has yet to be refreshed. */
    public static final String REFRESH = "refresh";

    /** An audit table whose public IDs have yet to be filled. */
    public static final String AUDIT = "audit";

    /** How the name of the function behind a preparation's triggers starts. */
    public static final String LOG_FUNCTION = StoredState.LOG_FUNCTION;

    /** The runs under way. One of a later format is refused, since it may name its tables in another way. */
    public static List<RunState> all(Schema schema) {
        List<RunState> states = schema.parts().stored().states().stream()
                .map(stored -> new RunState(stored.schema(), stored.name(), stored.rows()))
                .toList();
        for (RunState state : states) {
            if (!List.of("1", FORMAT).contains(state.head().text("format"))) {
                throw new BlockedException(Code.LATER_FORMAT.of(
                        state.name(),
                        state.sql() + " holds a migration of format "
                                + state.head().text("format") + ", and this release knows format " + FORMAT + ".",
                        "Upgrade Firnid."));
            }
        }
        return states;
    }

    /** A run that is not stored yet. */
    public static RunState fresh(Way way, Table first, FreeNames names) {
        return new RunState(
                first.schema(),
                names.free(first, (way == Way.ONLINE ? StoredState.ONLINE : StoredState.PREPARED) + first.name(), ""),
                Map.of());
    }

    public boolean exists() {
        return !rows.isEmpty();
    }

    /** Whether it has yet to finish slow work inside the user's tables. That work can only be removed. */
    public boolean hasHelperColumns() {
        return head().text("format").equals("1") && !swapped();
    }

    /** Whether the user's tables have their new columns and keys. */
    public boolean swapped() {
        return way() == Way.ONLINE ? head().is("swapped") || reached(Phase.CONSTRAIN) : reached(Phase.SWITCH);
    }

    /** Whether only the work is left that follows its last lock. */
    public boolean committed() {
        return reached(way() == Way.ONLINE ? Phase.CONTRACT : Phase.SWITCH);
    }

    /** Whether it undoes a migration. */
    public boolean reverts() {
        return head().is("revert");
    }

    /** The command that takes it to its end. */
    public String command() {
        return way() == Way.ONLINE ? "migrate --online" : reverts() ? "revert" : "migrate";
    }

    /** The schema that holds the copies, if the run has one. */
    public String copySchema() {
        return StoredState.COPIES + nameSuffix();
    }

    /** The map of a key, if that is there. */
    public Optional<Table> map(Schema catalog, Table table) {
        return catalog.exactly(table.schema(), entry(KEY, table.sql()).text("map"));
    }

    /** Whether a key's rows are numbered. A map of which the state says nothing was made whole, in one transaction. */
    public boolean isNumbered(Schema catalog, Table table) {
        StoredFields entry = entry(MAP, table.sql());
        return map(catalog, table).isPresent() && (entry.values().isEmpty() || entry.is("complete"));
    }

    /** What a preparation has left whose own table was dropped. Its functions tell its mark. */
    public static Optional<RunState> abandoned(Schema catalog, Collection<Table> named) {
        Set<String> marks = all(catalog).stream().map(RunState::nameSuffix).collect(toSet());
        return catalog.parts().routines().stream()
                .filter(routine -> routine.name().matches(LOG_FUNCTION + "[0-9a-f]{8}")
                        && !marks.contains(routine.name().substring(LOG_FUNCTION.length())))
                .findFirst()
                .map(routine -> new RunState(
                        routine.schema(),
                        StoredState.PREPARED + routine.name(),
                        Map.of(
                                "migration",
                                Map.of("", Map.of("mark", routine.name().substring(LOG_FUNCTION.length()))),
                                TABLE,
                                named.stream()
                                        .collect(toMap(
                                                Table::sql,
                                                table -> Map.of("schema", table.schema(), "table", table.name()))))));
    }

    public Way way() {
        return name.startsWith(StoredState.ONLINE) ? Way.ONLINE : Way.PREPARED;
    }

    public String sql() {
        return identifier(schema) + "." + identifier(name);
    }

    /** The migration's own row. */
    public StoredFields head() {
        return entry("migration", "");
    }

    public StoredFields entry(String kind, String row) {
        return new StoredFields(rows.getOrDefault(kind, Map.of()).getOrDefault(row, Map.of()));
    }

    /** The rows of one kind, by name. */
    public Map<String, StoredFields> entries(String kind) {
        Map<String, StoredFields> entries = new TreeMap<>();
        rows.getOrDefault(kind, Map.of()).forEach((row, fields) -> entries.put(row, new StoredFields(fields)));
        return entries;
    }

    /** The rows of its keys, then those of its references. */
    public List<StoredFields> columns() {
        return SqlText.concat(entries(KEY).values(), entries(REFERENCE).values());
    }

    /** The last phase that is complete. In a prepared run the switch is the cutover. */
    public Optional<Phase> done() {
        return head().find("phase").map(Phase::valueOf);
    }

    public boolean reached(Phase phase) {
        return done().filter(done -> done.compareTo(phase) >= 0).isPresent();
    }

    public boolean names(Table table) {
        return entry(TABLE, table.sql()).find("table").isPresent();
    }

    /** Whether a user's spelling means a table that was named for it and is no longer there. */
    public boolean lost(Schema catalog, String spelling) {
        return catalog.find(spelling).isEmpty()
                && catalog.readings(spelling)
                        .anyMatch(name -> entries(TABLE).values().stream()
                                .anyMatch(entry -> name.equals(List.of(entry.text("schema"), entry.text("table")))));
    }

    /** The named tables, in the words of messages. */
    public List<String> labels(Schema catalog) {
        return entries(TABLE).values().stream()
                .map(entry -> entry.table(catalog).map(Table::label).orElse(entry.text("table")))
                .toList();
    }

    /** The named tables in a few words, for a message that may be repeated for each of them. */
    public String summary(Schema catalog) {
        List<String> labels = labels(catalog);
        return labels.size() <= 5
                ? String.join(", ", labels)
                : String.join(", ", labels.subList(0, 3)) + " and " + (labels.size() - 3) + " other tables";
    }

    /** The table of an entry: by its name or, if it has been renamed, by the triggers that the run gave it. */
    public Optional<Table> locate(Schema catalog, StoredFields entry) {
        List<Long> functions = catalog.routines(function(entry.text("table"))).stream()
                .filter(routine -> List.of(schema, entry.text("schema")).contains(routine.schema()))
                .map(Routine::oid)
                .toList();
        return entry.table(catalog)
                .or(() -> entries(COPY).values().stream()
                        .filter(copy -> copy.text("schema").equals(entry.text("schema"))
                                && copy.text("table").equals(entry.text("table")))
                        .flatMap(copy -> catalog.relation(copy.number("oid")).stream())
                        .filter(table -> catalog.family(table).stream()
                                .anyMatch(member ->
                                        catalog.triggers(member).stream().anyMatch(Trigger::isFirnids)))
                        .findFirst())
                .or(() -> catalog.details().triggers().stream()
                        .filter(trigger -> trigger.parent() == 0 && functions.contains(trigger.function()))
                        .findFirst()
                        .map(trigger -> catalog.table(trigger.table())));
    }

    /** The name of the function behind a table's triggers. */
    public String function(String table) {
        return way() == Way.ONLINE
                ? nameFor(table, "firnid_" + table, "sync")
                : SqlText.name("firnid_" + table, "_%08x_sync_%s".formatted(SqlText.hash(table), nameSuffix()));
    }

    /** The tables that were named for it, under whatever names they have now. */
    public List<Table> named(Schema catalog) {
        return entries(TABLE).values().stream()
                .flatMap(entry -> locate(catalog, entry).stream())
                .toList();
    }

    /** The named tables, and those that the run has changed. */
    public Set<Table> tables(Schema catalog) {
        return Stream.of(TABLE, KEY, REFERENCE, PUBLIC_ID, COPY)
                .flatMap(kind -> entries(kind).values().stream())
                .flatMap(entry -> locate(catalog, entry).stream())
                .collect(toCollection(LinkedHashSet::new));
    }

    public Acceptance accepted() {
        return Acceptance.NONE.plus(entries(ACCEPTED).keySet());
    }

    /** The table as a subscriber needs it too. */
    public String definition() {
        return sql() + " (kind text, name text, details jsonb NOT NULL, PRIMARY KEY (kind, name))";
    }

    /** The statements that make the table and the migration's own row. */
    public List<String> create(KeySpace space, boolean reverts, boolean privateSchema) {
        Map<String, Object> head = StoredFields.of(space);
        head.putAll(Map.of("format", FORMAT, "mark", nameSuffix(), "revert", reverts, "private", privateSchema));
        return List.of(
                "CREATE TABLE " + definition(),
                "COMMENT ON TABLE " + sql()
                        + " IS 'A migration by Firnid that is under way. Its end or a rollback drops this table.'",
                note(head));
    }

    /** The statement that takes a run of format 1 back to before its first phase, in today's format. */
    public String beginAgain(boolean privateSchema) {
        return Template.of(
                        "DELETE FROM <table> WHERE kind = 'fill';\nUPDATE <table> SET details = details - '{phase, rows_done}'::text[] || <fields> WHERE kind = 'migration'")
                .with("table", sql())
                .with("fields", SqlText.json(Map.of("format", FORMAT, "mark", nameSuffix(), "private", privateSchema)))
                .fill();
    }

    /** The statement that adds fields to the migration's own row. */
    public String note(Map<String, ?> fields) {
        return put("migration", "", fields);
    }

    /** The same, with the news that the run has just moved, and so waits for nothing. */
    public String moved(Map<String, ?> fields) {
        return putJson(
                "migration",
                "",
                SqlText.json(fields)
                        + " || jsonb_build_object('waiting', '', 'moved_at', (extract(epoch FROM clock_timestamp()) * 1000)::bigint)");
    }

    /** The statement that adds fields to a row, or makes the row. */
    public String put(String kind, String row, Map<String, ?> fields) {
        return putJson(kind, row, SqlText.json(fields));
    }

    /** The same, from SQL for a JSON object. */
    public String putJson(String kind, String row, String json) {
        return Template.of(
                        "INSERT INTO <table> AS state VALUES (<kind>, <name>, <json>)\nON CONFLICT (kind, name) DO UPDATE SET details = state.details || excluded.details")
                .with("table", sql())
                .with("kind", literal(kind))
                .with("name", literal(row))
                .with("json", json)
                .fill();
    }

    public String remove(String kind, String row) {
        return "DELETE FROM " + sql() + " WHERE kind = " + literal(kind) + " AND name = " + literal(row);
    }

    /** SQL for the details that a row has when the statement runs. */
    public String details(String kind, String row) {
        return "(SELECT details FROM " + sql() + " WHERE kind = " + literal(kind) + " AND name = " + literal(row) + ")";
    }

    /** The name of something that this run makes for a table. It is the same on every run, so a later run finds the thing. */
    public String nameFor(String table, String stem, String role) {
        return SqlText.name(stem, "_%s_%08x".formatted(role, SqlText.hash(name, table, stem, role)));
    }

    /** How the names of a prepared run's tables and functions end. */
    public String nameSuffix() {
        return head().find("mark").orElseGet(() -> "%08x".formatted(SqlText.hash(schema, name)));
    }

    public String drop() {
        return "DROP TABLE IF EXISTS " + sql();
    }
}
