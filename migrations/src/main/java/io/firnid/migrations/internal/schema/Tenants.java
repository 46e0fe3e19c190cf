package io.firnid.migrations.internal.schema;

import static java.util.Objects.requireNonNull;

import io.firnid.ConfigurationException;
import io.firnid.internal.UserText;
import io.firnid.migrations.internal.spec.Tenant;
import io.firnid.migrations.internal.sql.Database;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the schemas that a pattern names. */
public final class Tenants {
    private Tenants() {}

    /** In the order of their names. {@code *} stands for any text, and {@code ?} for one character. */
    public static List<Tenant> matching(Database database, String pattern) throws SQLException {
        Pattern names = Pattern.compile(
                Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"), Pattern.DOTALL);
        return database.leavingNoTrace(() -> {
            database.execute("SET LOCAL search_path = pg_catalog; SET LOCAL jit = off");
            Map<Boolean, List<String>> schemas = database
                    .texts("SELECT nspname FROM pg_namespace n WHERE " + CatalogQueries.USER_SCHEMA + " ORDER BY 1")
                    .stream()
                    .filter(name -> !name.startsWith(StoredState.COPIES))
                    .collect(Collectors.partitioningBy(
                            name -> names.matcher(name).matches()));
            List<String> tenants = requireNonNull(schemas.get(true));
            List<String> shared = requireNonNull(schemas.get(false));
            if (tenants.isEmpty()) {
                throw new ConfigurationException("No schema matches " + UserText.quote(pattern)
                        + ". In a pattern, * stands for any text and ? for one character, and case counts. The schemas are: "
                        + String.join(", ", shared.subList(0, Math.min(10, shared.size())))
                        + (shared.size() > 10 ? " and others." : "."));
            }
            boolean sharesKeys =
                    database.holds(CatalogQueries.script("shared-keys"), (Object) tenants.toArray(String[]::new));
            return tenants.stream()
                    .map(name -> new Tenant(name, shared, sharesKeys))
                    .toList();
        });
    }

    /** The schemas in which the name of one of these tables is missing. */
    public static List<String> lacking(Database database, List<Table> tables) throws SQLException {
        return database.texts(
                "SELECT nspname FROM pg_catalog.pg_namespace n WHERE " + CatalogQueries.USER_SCHEMA
                        + " AND NOT pg_catalog.starts_with(nspname::text, ?)"
                        + " AND EXISTS (SELECT FROM pg_catalog.unnest(?::name[]) wanted"
                        + " WHERE NOT EXISTS (SELECT FROM pg_catalog.pg_class WHERE relname = wanted AND relnamespace = n.oid))",
                StoredState.COPIES,
                tables.stream().map(Table::name).toArray(String[]::new));
    }
}
