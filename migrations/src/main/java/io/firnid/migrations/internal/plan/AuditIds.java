package io.firnid.migrations.internal.plan;

import static io.firnid.jdbc.internal.Sql.identifier;
import static io.firnid.migrations.internal.sql.SqlText.concat;

import io.firnid.migrations.internal.model.AuditTable;
import io.firnid.migrations.internal.model.PublicIdChange;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.sql.Template;
import java.util.List;
import java.util.Optional;

/** Gives the rows of an audit table the public ID of the row that each records. */
public record AuditIds(Schema schema, AuditTable audit) {
    /** The column takes NULL, since an audit row of a deletion holds only the key. */
    public List<String> add() {
        return audit.existing(schema).isPresent()
                ? List.of()
                : List.of(audit.table().alter("ADD COLUMN " + identifier(audit.publicId()) + " uuid"));
    }

    /** A row that is gone keeps the public ID that any of its revisions has, or gets one for all of them. */
    public List<String> fill() {
        String update = Template.of("""
                WITH ids AS MATERIALIZED (
                  SELECT audited.key, coalesce(parent.<id>, audited.known, <random>) AS id
                  FROM (SELECT <held>, min(<id>::text)::uuid FROM <audit> GROUP BY 1) audited(key, known)
                  LEFT JOIN <parent> parent ON parent.<key><cast> = audited.key)
                UPDATE <audit> t SET <id> = ids.id FROM ids WHERE t.<held> = ids.key AND t.<id> IS DISTINCT FROM ids.id""")
                .with("id", identifier(audit.publicId()))
                .with("random", PublicIdChange.RANDOM)
                .with("held", audit.held().sql())
                .with("audit", audit.table().sql())
                .with("parent", audit.key().table().sql())
                .with("key", audit.key().sql())
                .with("cast", audit.held().column().isText() ? "::text" : "")
                .fill();
        Optional<Column> existing = audit.existing(schema);
        return concat(
                new Ddl(schema).withoutTriggers(audit.table(), update),
                existing.filter(AuditTable::isFilled).isPresent()
                        ? List.<String>of()
                        : Ddl.comment(
                                "COLUMN " + audit.table().sql() + "." + identifier(audit.publicId()),
                                existing.map(Column::comment)
                                                .map(comment -> comment + "\n")
                                                .orElse("")
                                        + AuditTable.FILLED));
    }
}
