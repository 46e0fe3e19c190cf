package io.firnid.migrations.internal.online;

import static java.util.stream.Collectors.joining;

import io.firnid.migrations.internal.catalog.Catalog;
import io.firnid.migrations.internal.catalog.Place;
import io.firnid.migrations.internal.request.ColumnName;
import io.firnid.migrations.internal.request.Option;
import io.firnid.migrations.internal.request.TableRequest;
import io.firnid.migrations.internal.scope.Findings;
import io.firnid.migrations.internal.scope.References;
import io.firnid.migrations.internal.sql.Text;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The names of the new columns, as the user chose them or by default. */
public final class NewNames {
    /** No name can hold it. */
    private static final String SEPARATOR = "\0";

    private NewNames() {}

    /** Adds a name for the column that follows a reference. The order of the calls leaves no trace in a checksum. */
    public static TableRequest withReference(TableRequest request, String tableAndColumn, String name) {
        Map<String, String> names = chosen(request);
        names.put(ColumnName.parse(tableAndColumn).toString(), name);
        return request.with(
                Option.NEW_REFERENCES,
                names.entrySet().stream()
                        .map(entry -> entry.getKey() + SEPARATOR + entry.getValue())
                        .collect(joining(SEPARATOR)));
    }

    static String ofKey(TableRequest request) {
        return request.value(Option.NEW_KEY).orElse("snowflake_id");
    }

    /** The new name of each reference to a table. */
    static Map<Place, String> ofReferences(
            Catalog catalog, Findings findings, TableRequest request, List<Place> references) throws SQLException {
        Map<Place, String> names = new HashMap<>();
        references.forEach(place -> names.put(place, Text.name(place.column().name(), "_snowflake")));
        for (Map.Entry<String, String> choice : chosen(request).entrySet()) {
            for (Place place : new References(catalog, findings).declared(List.of(ColumnName.parse(choice.getKey())))) {
                if (names.replace(place, choice.getValue()) == null) {
                    findings.problem(
                            place + " is no reference to " + request.table()
                                    + ", so it gets no new column. Declare it, or name the new column on the table that it refers to.");
                }
            }
        }
        return names;
    }

    private static Map<String, String> chosen(TableRequest request) {
        String[] parts = request.value(Option.NEW_REFERENCES).orElse("").split(SEPARATOR, -1);
        Map<String, String> names = new TreeMap<>();
        for (int i = 0; i + 1 < parts.length; i += 2) {
            names.put(parts[i], parts[i + 1]);
        }
        return names;
    }
}
