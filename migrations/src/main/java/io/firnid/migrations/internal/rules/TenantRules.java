package io.firnid.migrations.internal.rules;

import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.finding.BlockedException;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.spec.ColumnName;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.spec.Tenant;
import java.util.List;

/** What a request must be to serve many schemas. */
public final class TenantRules {
    private TenantRules() {}

    /** A table outside the tenant would get the work once for each, and a column there cannot hold the keys of them all. */
    public static void requireInside(Schema schema, Tenant tenant, List<TableRequest> requests) {
        if (schema.server().searchPath().indexOf(tenant.schema()) != 0) {
            throw new BlockedException(
                    Code.PRIVILEGE.of(
                            "search path",
                            "The schema cannot be put on the search path.",
                            "Check that it still exists, that this role has USAGE on it, and that no transaction pooler lies between."));
        }
        BlockedException.ifBlocked(requests.stream()
                .flatMap(request -> concat(
                        List.of(request.table()),
                        request.references().stream().map(ColumnName::table).toList(),
                        request.polymorphic().stream()
                                .map(typed -> typed.column().table())
                                .toList(),
                        request.audits(),
                        request.audits().stream()
                                .flatMap(name -> ColumnName.tryParse(name).stream())
                                .map(ColumnName::table)
                                .toList())
                        .stream())
                .flatMap(name -> schema.find(name).stream())
                .filter(table -> !table.schema().equals(tenant.schema()))
                .map(
                        table -> Code.UNKNOWN_NAME.of(
                                table,
                                "The request leads to " + table + ", which lies outside the schema that it is run for.",
                                "Name only tables that each schema has, without a schema. Migrate others without --each-schema."))
                .toList());
    }
}
