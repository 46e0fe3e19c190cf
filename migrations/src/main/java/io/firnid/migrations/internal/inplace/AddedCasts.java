package io.firnid.migrations.internal.inplace;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Dependent;
import io.firnid.migrations.internal.catalog.Dependents;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.scope.KeyChange;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;

/**
 * When a column is widened, PostgreSQL casts the constants beside it: {@code id % 16} becomes
 * {@code id % (16)::bigint}. Narrowing does not undo that, and an index on such an expression would stop matching its
 * queries. So a migration records a hash of each definition, and a revert removes the casts wherever that gives exactly
 * the definition that was hashed.
 */
final class AddedCasts {
    private static final String CAST = ")::bigint";

    private AddedCasts() {}

    /** The hashes of every definition that uses the columns, as one text. */
    static String hashes(Catalog catalog, KeyChange change, Dependents dependents) throws SQLException {
        List<String> definitions = new ArrayList<>(
                dependents.all().stream().map(Dependent::definition).toList());
        for (Place place : change.changing()) {
            definitions.addAll(catalog.database()
                    .texts(
                            "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = ?::oid AND contype = 'c'",
                            place.table().oid()));
        }
        return definitions.stream()
                .filter(text -> !text.isEmpty())
                .map(AddedCasts::hash)
                .distinct()
                .collect(joining(" "));
    }

    static Dependents removed(Dependents dependents, Set<String> hashes) {
        return new Dependents(
                removed(dependents.tableIndexes(), hashes),
                dependents.foreignKeys(),
                removed(dependents.others(), hashes),
                dependents.problems());
    }

    private static List<Dependent> removed(List<Dependent> objects, Set<String> hashes) {
        return objects.stream().map(object -> removed(object, hashes)).toList();
    }

    private static Dependent removed(Dependent object, Set<String> hashes) {
        String original = stripped(object.definition());
        if (!hashes.contains(hash(original))) {
            return object;
        }
        String now = object.definition().replaceFirst("[;\\n]+$", "");
        List<String> putBack = object.putBack().stream()
                .map(statement -> statement.replace(now, stripped(now)))
                .toList();
        return new Dependent(
                object.kind(), object.oid(), object.label(), original, object.takeDown(), putBack, object.finish());
    }

    private static String stripped(String definition) {
        StringBuilder text = new StringBuilder(definition.replace("NULL::bigint", "NULL::integer"));
        for (int close = text.indexOf(CAST); close >= 0; close = text.indexOf(CAST)) {
            text.delete(close, close + CAST.length());
            for (int at = close - 1, depth = 1; at >= 0 && depth > 0; at--) {
                depth += text.charAt(at) == ')' ? 1 : text.charAt(at) == '(' ? -1 : 0;
                if (depth == 0) {
                    text.deleteCharAt(at);
                }
            }
        }
        return text.toString();
    }

    private static String hash(String definition) {
        CRC32 hash = new CRC32();
        hash.update(definition.getBytes(StandardCharsets.UTF_8));
        return Long.toHexString(hash.getValue());
    }
}
