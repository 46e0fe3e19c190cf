package io.firnid.migrations.internal.survey;

import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.Form;
import io.firnid.migrations.internal.specfile.TableOption;
import io.firnid.migrations.internal.survey.Holder.Place;
import java.util.ArrayList;
import java.util.List;

/** Words what the user can do about a holder of keys, with the very lines to add. */
record Remedies(Schema schema, Form form) {
    /** For a table's key that holds the keys of another. */
    String ofBorrowed(Holder holder) {
        List<String> name = List.of(new Spelling(schema).of(holder.column()).toString());
        return "If it is one, leave " + holder.column().table() + " out, and declare the column when you migrate "
                + holder.key().table() + ". If it holds something else, add "
                + form.shown(List.of(form.line("not-referenced-by", name))) + " to the options of "
                + holder.column().table() + ".";
    }

    /**
     * @param tables how many tables it was found for
     * @param when how the sentence about declaring it begins
     * @param orphans whether values that are no keys need a choice too
     */
    String of(Holder holder, int tables, TableColumn source, String when, boolean orphans) {
        Spelling spelling = new Spelling(schema);
        Place place = holder.place();
        List<String> names = new ArrayList<>(List.of(spelling.of(place.column()).toString()));
        if (place.typeColumn() != null && !place.type().isEmpty()) {
            names.addAll(List.of(spelling.of(place.typeColumn()), place.type()));
        }
        String disown =
                " If it holds something else, add " + form.shown(List.of(form.line("not-referenced-by", names))) + ".";
        if (place.member() != null) {
            return "Firnid does not translate keys inside JSON or a list. Accept this finding, and afterwards update them through the legacy key."
                    + disown;
        }
        if (place.untyped()) {
            return "Give those rows a type. Or, if every row refers to "
                    + holder.key().table()
                    + ", declare the column with " + form.shown(List.of(form.line("referenced-by", names)))
                    + " in place of its types." + disown;
        }
        List<String> lines =
                new ArrayList<>(List.of(form.line(holder.option().toString(), holder.arguments(spelling))));
        if (orphans && holder.option() != TableOption.AUDITED_IN) {
            lines.add(form.line("keep-orphans", List.of()));
        }
        String retype = place.reference(source).isPresent()
                ? ""
                : "Change it to " + Orphans.typeOf(source)
                        + (place.column().column().isArray() ? "[]" : "") + " first. ";
        return retype + when + " " + form.shown(lines) + " to the options of "
                + (tables > 1 ? "the table that it refers to" : holder.key().table()) + "." + disown
                + (tables > 1 ? " A column can be declared for several tables." : "")
                + (holder.rivals().isEmpty() || place.typeColumn() != null
                        ? ""
                        : " Its name fits " + holder.rivals().get(0).table()
                                + " too. If it holds keys of both, declare it as a polymorphic reference.");
    }
}
