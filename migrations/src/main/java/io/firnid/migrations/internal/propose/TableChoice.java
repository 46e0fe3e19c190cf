package io.firnid.migrations.internal.propose;

import static io.firnid.migrations.internal.sql.Text.concat;
import static java.util.Objects.requireNonNull;

import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.ColumnName;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.PolymorphicColumn;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.specfile.Proposal;
import io.firnid.migrations.internal.specfile.TableOption;
import io.firnid.migrations.internal.survey.ReferenceNames;
import io.firnid.migrations.internal.survey.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What is proposed for a table with a key of its own. The table is left out once it has no options. */
final class TableChoice {
    private static final Map<Option, TableOption> SPELLINGS = Map.of(
            Option.COLUMN, TableOption.CREATED_AT,
            Option.EPOCH_SECONDS, TableOption.CREATED_AT_EPOCH_SECONDS,
            Option.EPOCH_MILLIS, TableOption.CREATED_AT_EPOCH_MILLIS,
            Option.ZONE, TableOption.ZONE,
            Option.FALLBACK, TableOption.FALLBACK_TIME,
            Option.CLAMP, TableOption.CLAMP_TIMES,
            Option.KEEP_ORPHANS, TableOption.KEEP_ORPHANS,
            Option.WIDEN_ONLY, TableOption.WIDEN_ONLY);

    static final String NO_NEW_KEYS = "No new keys: ";

    final TableColumn key;
    final List<String> remarks = new ArrayList<>();
    final Map<Option, String> options = new HashMap<>();
    List<ReferenceGuess> likely = List.of();
    boolean needsZone;

    private final Spelling spelling;

    TableChoice(TableColumn key, Spelling spelling) {
        this.spelling = spelling;
        this.key = key;
    }

    boolean rekeys() {
        return !options.isEmpty() && !options.containsKey(Option.WIDEN_ONLY);
    }

    void stepDown(String reason) {
        boolean rekeyed = rekeys();
        if (!rekeyed && likely.stream().anyMatch(ReferenceGuess::confirmed)) {
            // A column that no foreign key ties to the key can be widened later, by hand.
            remarks.add("Its undeclared references are not widened: " + reason);
            likely = likely.stream().map(found -> found.doubted("see above")).toList();
            return;
        }
        remarks.removeIf(remark -> remark.endsWith(reason));
        remarks.add((rekeyed ? NO_NEW_KEYS : "Not widened: ") + reason);
        options.clear();
        if (rekeyed) {
            widen();
        }
    }

    /** A column that is wide already loses nothing when only the type changes. */
    void widen() {
        options.put(Option.WIDEN_ONLY, "");
        likely = likely.stream()
                .filter(found -> ReferenceNames.isNarrow(found.reference().tableColumn()))
                .toList();
    }

    TableRequest request() {
        TableRequest request = TableRequest.of(key.table().sql()).with(options);
        for (ReferenceGuess found :
                likely.stream().filter(ReferenceGuess::confirmed).toList()) {
            ColumnName column = spelling.of(found.reference().tableColumn());
            request = found.reference() instanceof Reference.Polymorphic typed
                    ? request.withPolymorphic(
                            new PolymorphicColumn(column, spelling.of(typed.typeColumn()), typed.typeValue()))
                    : found.holder().isAudit()
                            ? request.withAudit(found.holder().auditName(spelling))
                            : request.withReference(column);
        }
        return request;
    }

    /** @param changed whether the run would change the table */
    Proposal proposal(boolean changed) {
        if (options.isEmpty() || (!changed && !rekeys() && likely.isEmpty())) {
            return Proposal.leftOut(
                    spelling.of(key.table()),
                    concat(options.isEmpty() ? List.of() : List.of("Its key is bigint already."), remarks),
                    needsZone);
        }
        Map<TableOption, String> written = new HashMap<>();
        options.forEach((option, value) -> written.put(requireNonNull(SPELLINGS.get(option)), value));
        return new Proposal(
                spelling.of(key.table()),
                concat(List.of("Key: " + key.name() + " " + key.column().type() + "."), remarks),
                written,
                likely.stream().map(this::guess).toList(),
                needsZone);
    }

    private Proposal.Guess guess(ReferenceGuess found) {
        ColumnName column = spelling.of(found.reference().tableColumn());
        return found.reference() instanceof Reference.Polymorphic typed
                ? new Proposal.Guess(
                        TableOption.POLYMORPHIC_REFERENCE,
                        column + ":" + spelling.of(typed.typeColumn()) + "=" + typed.typeValue(),
                        found.confirmed(),
                        found.evidence())
                : found.holder().isAudit()
                        ? new Proposal.Guess(
                                TableOption.AUDITED_IN,
                                found.holder().auditName(spelling),
                                found.confirmed(),
                                found.evidence())
                        : new Proposal.Guess(
                                TableOption.REFERENCED_BY, column.toString(), found.confirmed(), found.evidence());
    }
}
