package io.firnid.migrations.internal.plan;

import static io.firnid.jdbc.internal.Sql.literal;
import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.model.KeyChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.OldKeys;
import io.firnid.migrations.internal.model.WideKeys;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Sequence;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.sql.SqlText;
import io.firnid.migrations.internal.sql.Template;
import io.firnid.migrations.internal.state.KeyRecord;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * For a revert: what numbers the rows that were added since, and what gives the table its keys afterwards.
 *
 * @param map the table of {@code old_key} and {@code new_key}
 * @param counter the sequence that numbers the added rows; null if nothing else draws numbers meanwhile
 */
public record RestoredSource(
        OldKeys keys, String map, @Nullable String counter) {
    /** The query of the whole map. The added rows' numbers are taken from the sequence at once, since other tables may share it. */
    public String numbering() {
        return keys.query(
                "true",
                (counter == null
                                ? keys.last()
                                : Template.of(
                                                "(SELECT setval(<sequence>, <last> + n) - n FROM (SELECT count(*) <added>) counted(n))")
                                        .with("sequence", literal(counter))
                                        .with(
                                                "last",
                                                counter.equals(keys.sequence())
                                                        ? keys.last()
                                                        : "greatest(" + keys.last() + ", " + Sequence.position(counter)
                                                                + ")")
                                        .with("added", keys.added())
                                        .fill())
                        + " + row_number() OVER (ORDER BY key)");
    }

    /** A query that puts the sequence back among the old keys: if a tool has set it to a new key, or if it lags.
     *
     * @param always false leaves it behind the keys from before the migration, if it was then */
    public List<String> rewind(boolean always) {
        return counter == null || keys.areUuids()
                ? List.of()
                : List.of(Template.of(
                                "setval(<sequence>, highest) FROM (SELECT greatest(max(new_key), <given>, 1), max(new_key) > <given> FROM <map>) found(highest, newer)"
                                        + " WHERE <position> >= <floor> OR <position> < highest AND (newer OR <always>)")
                        .with("sequence", literal(counter))
                        .with("given", keys.highestIssued())
                        .with("map", map)
                        .with("position", Sequence.position(counter))
                        .with("floor", keys.floor())
                        .with("always", always)
                        .fill());
    }

    /** Gives the key its old default or identity, and the sequence its old limit unless a table that stays wide draws from it. */
    public List<String> restore(Migration migration) {
        KeyRecord record = keys.record();
        StoredFields fields = record.fields();
        String recorded = fields.text("sequence");
        String sequence = keys.sequence();
        if (fields.find("identity").isEmpty()) {
            return concat(
                    fields
                            .find("default")
                            .map(value -> sequence == null
                                    ? value
                                    : value.replace("'" + recorded.replace("'", "''") + "'", literal(sequence)))
                            .map(value -> record.key().alter("SET DEFAULT " + value))
                            .stream()
                            .toList(),
                    rewind(false).stream().map(query -> "SELECT " + query).toList(),
                    sequence == null || fields.find("sequence_type").isEmpty() || servesWideColumn(migration, sequence)
                            ? List.<String>of()
                            : List.of("ALTER SEQUENCE " + sequence + " AS " + fields.text("sequence_type")
                                    + " MAXVALUE " + fields.number("sequence_max")));
        }
        return concat(
                List.of(
                        record.key().alter("ADD " + fields.text("identity")),
                        Template.of("""
                                SELECT setval(seqrelid, last)
                                FROM pg_sequence, (SELECT greatest(max(new_key), <drawn>) FROM <map> WHERE new_key > <given>) drawn(last)
                                WHERE seqrelid = <sequence>::regclass AND last BETWEEN seqmin AND seqmax""")
                                .with("drawn", fields.number("drawn"))
                                .with("map", map)
                                .with("given", keys.highestIssued())
                                .with("sequence", literal(recorded))
                                .fill(),
                        Ddl.revokeDefaults(recorded)),
                Ddl.comment("SEQUENCE " + recorded, fields.values().get("identity_comment")),
                record.identityGrants().stream()
                        .map(grant -> "GRANT " + grant.text("privilege") + " ON SEQUENCE " + recorded + " TO "
                                + grant.text("grantee") + (grant.is("grantable") ? " WITH GRANT OPTION" : ""))
                        .toList());
    }

    /** Changes the limits of a key's sequences along with its width. Only one that its column owns is known to have been narrow. */
    public static List<String> resize(Migration migration, KeyChange key) {
        List<String> sql = new ArrayList<>();
        for (TableColumn held : key.tableColumns()) {
            migration.schema().sequence(held.column().sequence()).ifPresent(sequence -> {
                if (!migration.reverts() && sequence.isNarrow()) {
                    sql.add(Ddl.widen(sequence));
                } else if (migration.reverts()
                        && !sequence.isNarrow()
                        && held.column().ownedSequences().contains(sequence.name())
                        && !servesWideColumn(migration, sequence.name())) {
                    sql.add("ALTER SEQUENCE " + sequence.name() + " AS "
                            + key.format().columnType());
                }
            });
        }
        return sql;
    }

    private static boolean servesWideColumn(Migration migration, String sequence) {
        Schema schema = migration.schema();
        return schema.parts().columns().stream()
                .anyMatch(column -> sequence.equals(column.sequence())
                        && column.hasDefault()
                        && column.holds(WideKeys.TYPE)
                        && !column.inherited()
                        && !migration.tables().contains(schema.table(column.table())));
    }

    /** The name of the table that keeps the keys which reverts took from a table's newer rows, beside the numbers that they gave. */
    public static String renumbered(Table table) {
        return SqlText.name("firnid_renumbered_" + table.name(), "_%08x".formatted(SqlText.hash(table.sql())));
    }

    /** Adds a map's renumbered rows to that table. It lies in the {@code firnid} schema or, if that is closed, beside the table. */
    public static String keepRenumbered(Table table, String map) {
        return SqlText.block(Template.of("""
                DECLARE
                  kept text := format('%I.%I', CASE WHEN has_schema_privilege(to_regnamespace('firnid')::oid, 'CREATE') THEN 'firnid' ELSE <schema> END, <name>);
                  grantee text;
                BEGIN
                  IF EXISTS (SELECT FROM <map> WHERE replaced) THEN
                    EXECUTE format('CREATE TABLE IF NOT EXISTS %s (taken_key text NOT NULL, given_key text NOT NULL)', kept);
                    FOR grantee IN SELECT DISTINCT CASE a.grantee WHEN 0 THEN 'PUBLIC' ELSE a.grantee::regrole::text END
                                   FROM pg_class, aclexplode(relacl) a WHERE oid = kept::regclass AND a.grantee <> relowner LOOP
                      EXECUTE format('REVOKE ALL ON %s FROM %s', kept, grantee);
                    END LOOP;
                    EXECUTE 'INSERT INTO ' || kept || <rows>;
                  END IF;
                END""")
                .with("schema", literal(table.schema()))
                .with("name", literal(renumbered(table)))
                .with("map", map)
                .with("rows", literal(" SELECT old_key, new_key FROM " + map + " WHERE replaced"))
                .fill());
    }
}
