package io.firnid.migrations.internal.rules;

import static java.util.Objects.requireNonNullElse;

import io.firnid.migrations.internal.finding.Check;
import io.firnid.migrations.internal.finding.Code;
import io.firnid.migrations.internal.finding.Findings;
import io.firnid.migrations.internal.model.ColumnChange;
import io.firnid.migrations.internal.model.Migration;
import io.firnid.migrations.internal.model.OldKeys;
import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.state.StoredFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a revert needs of the schema and of the rows. */
final class RevertRules {
    private RevertRules() {}

    static void check(Migration migration, Findings findings) {
        Schema schema = migration.schema();
        for (TableColumn column : migration.dropped()) {
            schema.family(column).stream()
                    .flatMap(member -> users(schema, member))
                    .forEach(user -> findings.add(
                            Code.CANNOT_REVERT,
                            user,
                            "The " + user + " uses " + column + ", which a revert drops.",
                            "Drop it first."));
        }
        for (ColumnChange column : migration.columns().stream()
                .filter(each -> each.translated().isEmpty())
                .toList()) {
            schema.sequence(column.tableColumn().column().sequence())
                    .filter(sequence -> Math.abs(requireNonNullElse(sequence.last(), 0L)) >= Integer.MAX_VALUE)
                    .ifPresent(sequence -> findings.add(
                            Code.CANNOT_REVERT,
                            sequence.name(),
                            sequence.name() + " has reached the end of integer, so no row could be added to "
                                    + column.table() + ".",
                            "Stay on bigint, or set the sequence back first."));
        }
    }

    private static Stream<String> users(Schema schema, TableColumn column) {
        Table table = column.table();
        return Stream.of(
                        ColumnUsers.of(schema, column, "").stream(),
                        schema.indexes(table).stream()
                                .filter(index -> index.parent() == 0
                                        && index.columns().contains(column.name())
                                        && !index.columns().stream()
                                                .allMatch(name -> name.equals(column.name())
                                                        || (table.isPartitioned()
                                                                && table.primaryKey()
                                                                        .contains(name))))
                                .map(index -> "index " + table.schema() + "." + index.name()),
                        Stream.concat(
                                        schema.constraints(table).stream()
                                                .filter(found -> found.columns().contains(column.name())
                                                        && !found.type().equals("n")),
                                        schema.foreignKeysTo(table).stream()
                                                .filter(found ->
                                                        found.parentColumns().contains(column.name())))
                                .map(found -> "constraint " + found.name() + " of " + schema.table(found.table())))
                .flatMap(users -> users);
    }

    /** The checks that the rows added since can be numbered. */
    static List<Check> numbers(OldKeys old) {
        TableColumn key = old.record().key();
        StoredFields fields = old.record().fields();
        List<Check> checks = new ArrayList<>();
        Optional.ofNullable(Column.INTEGER_TYPES.get(fields.text("type")))
                .ifPresent(limit -> checks.add(Check.ofRows(
                        Code.CANNOT_REVERT,
                        key,
                        key + ": <rows> added since the migration would take the keys past the end of "
                                + fields.text("type") + ".",
                        "Delete some, or stay on the new keys.",
                        old.added() + " HAVING " + old.last() + "::numeric + count(*) > " + limit)));
        if (fields.find("sequence").isEmpty() && !old.areUuids()) {
            checks.add(Check.ofRows(
                    Code.OLD_KEY_SOURCE,
                    key,
                    key + " had no sequence of its own, and <rows> added since would take the next numbers.",
                    "Accept this, and afterwards move whatever gave out its keys past the highest one.",
                    old.added()));
        }
        return checks;
    }

    /** The checks that a column's values can go back. */
    static List<Check> values(ColumnChange column) {
        TableColumn held = column.tableColumn();
        List<Check> checks = new ArrayList<>();
        column.overflows(held.sql())
                .filter(overflows -> column.translated().isEmpty())
                .ifPresent(overflows -> checks.add(Check.ofRows(
                        Code.CANNOT_REVERT,
                        held,
                        held + ": <rows> with a value that does not fit " + column.type() + ".",
                        "Stay on bigint, or correct those rows.",
                        "FROM " + held.table().sql() + " WHERE " + overflows)));
        for (ColumnChange.Link link : column.translated()) {
            OldKeys old = link.key().restored().orElseThrow();
            boolean keepable = column.canKeepOrphans(link);

            String remedy =
                    (keepable ? "" : "They cannot be kept in the column's old type. ") + "Delete or correct those rows"
                            + (keepable && !column.keepsOrphans(link) ? ", or choose keep-orphans" : "")
                            + (old.isNullable(link.reference()) ? ", or choose null-orphans." : ".");
            column.refuses(link, "orphans.orphan", old.last() + "::numeric + (SELECT count(*) " + old.added() + ")")
                    .ifPresent(refused ->
                            checks.add(new Orphans(link.key().key(), link.reference()).check(refused, remedy)));
            RowChecks.shape(link.reference()).ifPresent(checks::add);
        }
        return checks;
    }
}
