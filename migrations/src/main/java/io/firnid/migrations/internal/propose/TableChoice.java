package io.firnid.migrations.internal.propose;

import static io.firnid.migrations.internal.sql.SqlText.concat;
import static java.util.Objects.requireNonNull;

import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.ColumnName;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.PolymorphicColumn;
import io.firnid.migrations.internal.spec.TableRequest;
import io.firnid.migrations.internal.specfile.Proposal;
import io.firnid.migrations.internal.specfile.TableOption;
import io.firnid.migrations.internal.survey.IntegerLimits;
import io.firnid.migrations.internal.survey.ReferenceNames.Confidence;
import io.firnid.migrations.internal.survey.SpecNames;
import io.firnid.migrations.internal.survey.SuspectedReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What is proposed for a table with a key of its own. The table is left out once it has no options. */
final class TableChoice {
    private static final Map<Option, TableOption> FILE_OPTIONS = Map.of(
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

    private final SpecNames specNames;
    private final Set<SuspectedReference> declared = new HashSet<>();
    private List<SuspectedReference> likely;

    /** Why a suspect with strong evidence is not declared. */
    private String whyNotDeclared = "another table fits too";

    /**
     * @param likely the suspected references to its keys that can be declared
     * @param confirmed the suspected references, to any table's keys, that the proposal declares
     */
    TableChoice(
            TableColumn key, SpecNames specNames, List<SuspectedReference> likely, Set<SuspectedReference> confirmed) {
        this.likely = likely;
        likely.stream().filter(confirmed::contains).forEach(declared::add);
        this.specNames = specNames;
        this.key = key;
    }

    boolean rekeys() {
        return !options.isEmpty() && !options.containsKey(Option.WIDEN_ONLY);
    }

    void downgrade(String reason) {
        boolean rekeyed = rekeys();
        if (!rekeyed && !declared.isEmpty()) {
            // A column that no foreign key ties to the key can be widened later, by hand.
            remarks.add("Its undeclared references are not widened: " + reason);
            declared.clear();
            whyNotDeclared = "see above";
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
                .filter(suspect -> IntegerLimits.isNarrow(suspect.column()))
                .toList();
        declared.retainAll(likely);
    }

    TableRequest request() {
        TableRequest request = TableRequest.of(key.table().sql()).with(options);
        for (SuspectedReference suspect :
                likely.stream().filter(declared::contains).toList()) {
            ColumnName column = specNames.of(suspect.column());
            List<String> arguments = suspect.arguments(specNames);
            request = switch (suspect.option()) {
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
                    specNames.of(key.table()),
                    concat(options.isEmpty() ? List.of() : List.of("Its key is bigint already."), remarks),
                    needsZone);
        }
        Map<TableOption, String> written = new HashMap<>();
        options.forEach((option, value) -> written.put(requireNonNull(FILE_OPTIONS.get(option)), value));
        return new Proposal(
                specNames.of(key.table()),
                concat(List.of("Key: " + key.name() + " " + key.column().type() + "."), remarks),
                written,
                likely.stream().map(this::guess).toList(),
                needsZone);
    }

    private Proposal.Guess guess(SuspectedReference suspect) {
        List<String> arguments = suspect.arguments(specNames);
        String label = suspect.location().label();
        return new Proposal.Guess(
                suspect.option(),
                arguments.get(0) + (arguments.size() == 1 ? "" : ":" + arguments.get(1) + "=" + arguments.get(2)),
                declared.contains(suspect),
                suspect.evidence()
                        + (label.isEmpty() ? "" : ", and that type is " + label)
                        + (suspect.confidence() == Confidence.DOUBTFUL ? ", but its name says little" : "")
                        + (suspect.isStrong() && !declared.contains(suspect) ? ", but " + whyNotDeclared : ""));
    }
}
