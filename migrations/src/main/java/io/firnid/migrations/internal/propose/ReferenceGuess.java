package io.firnid.migrations.internal.propose;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.firnid.migrations.internal.model.Reference;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.survey.Holder;
import io.firnid.migrations.internal.survey.ReferenceNames.Confidence;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * A column that a spec file proposes to declare.
 *
 * @param confirmed whether the evidence is enough to declare it, and not only to ask
 */
record ReferenceGuess(Holder holder, Reference reference, boolean confirmed, String evidence) {
    /** The holders that can be declared. A place that several tables fit is confirmed for none, unless they divide its values. */
    static List<ReferenceGuess> of(List<Holder> holders) {
        List<ReferenceGuess> guesses = new ArrayList<>();
        for (List<Holder> rivals : holders.stream()
                .collect(groupingBy(Holder::place, LinkedHashMap::new, toList()))
                .values()) {
            boolean one = rivals.stream().filter(ReferenceGuess::isStrong).count() == 1;
            for (Holder holder : rivals) {
                holder.place()
                        .reference(holder.key())
                        .filter(reference -> holder.place().typeColumn() == null
                                || !holder.place().type().isEmpty())
                        .map(reference -> new ReferenceGuess(
                                holder,
                                reference,
                                isStrong(holder),
                                holder.evidence()
                                        + (holder.place().label().isEmpty()
                                                ? ""
                                                : ", and that type is "
                                                        + holder.place().label())
                                        + (holder.confidence() == Confidence.DOUBTFUL
                                                ? ", but its name says little"
                                                : "")))
                        .ifPresent(guess -> guesses.add(one ? guess : guess.doubted("another table fits too")));
            }
        }
        return guesses;
    }

    /** A type that names the table, or a table that outlives its rows, needs little more proof. */
    private static boolean isStrong(Holder holder) {
        if (holder.isEmpty()) {
            return holder.confidence() == Confidence.EXACT
                    && !holder.column().column().isText();
        }
        return holder.values() > 0
                && holder.confidence() != Confidence.DOUBTFUL
                && (holder.place().typeColumn() != null || holder.isAudit() || 2 * holder.keys() > holder.values());
    }

    TableColumn key() {
        return holder.key();
    }

    ReferenceGuess doubted(String why) {
        return confirmed ? new ReferenceGuess(holder, reference, false, evidence + ", but " + why) : this;
    }
}
