package io.firnid.migrations.internal.propose;

import static io.firnid.migrations.internal.sql.Text.concat;
import static java.util.Objects.requireNonNull;

import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.ColumnName;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.PolymorphicColumn;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.specfile.Proposal;
import io.firnid.migrations.internal.specfile.TableOption;
import io.firnid.migrations.internal.survey.Holder;
import io.firnid.migrations.internal.survey.ReferenceNames;
import io.firnid.migrations.internal.survey.ReferenceNames.Confidence;
import io.firnid.migrations.internal.survey.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
    boolean needsZone;
    boolean needsPrepare;

    private final Spelling spelling;
    private final Set<Holder> declared = new HashSet<>();
    private List<Holder> likely;

    /** Why a holder with strong evidence is not declared. */
    private String doubt = "another table fits too";

    /**
     * @param likely the holders of its keys that can be declared
     * @param confirmed the holders, of any table's keys, that are declared unasked
     */
    TableChoice(TableColumn key, Spelling spelling, List<Holder> likely, Set<Holder> confirmed) {
        this.likely = likely;
        likely.stream().filter(confirmed::contains).forEach(declared::add);
        this.spelling = spelling;
        this.key = key;
    }

    boolean rekeys() {
        return !options.isEmpty() && !options.containsKey(Option.WIDEN_ONLY);
    }

    void stepDown(String reason) {
        boolean rekeyed = rekeys();
        if (!rekeyed && !declared.isEmpty()) {
            // A column that no foreign key ties to the key can be widened later, by hand.
            remarks.add("Its undeclared references are not widened: " + reason);
            declared.clear();
            doubt = "see above";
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
                .filter(found -> ReferenceNames.isNarrow(found.column()))
                .toList();
        declared.retainAll(likely);
    }

    TableRequest request() {
        TableRequest request = TableRequest.of(key.table().sql()).with(options);
        for (Holder found : likely.stream().filter(declared::contains).toList()) {
            ColumnName column = spelling.of(found.column());
            List<String> arguments = found.arguments(spelling);
            request = switch (found.option()) {
                case POLYMORPHIC_REFERENCE ->
                    request.withPolymorphic(new PolymorphicColumn(column, arguments.get(1), arguments.get(2)));
                case AUDITED_IN -> request.withAudit(arguments.get(0));
                default -> request.withReference(column);
            };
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

    private Proposal.Guess guess(Holder found) {
        List<String> arguments = found.arguments(spelling);
        String label = found.place().label();
        return new Proposal.Guess(
                found.option(),
                arguments.get(0) + (arguments.size() == 1 ? "" : ":" + arguments.get(1) + "=" + arguments.get(2)),
                declared.contains(found),
                found.evidence()
                        + (label.isEmpty() ? "" : ", and that type is " + label)
                        + (found.confidence() == Confidence.DOUBTFUL ? ", but its name says little" : "")
                        + (found.isStrong() && !declared.contains(found) ? ", but " + doubt : ""));
    }
}
