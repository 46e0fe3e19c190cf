package io.firnid.migrations.internal.survey;

import io.firnid.migrations.internal.model.Orphans;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.TableColumn;
import io.firnid.migrations.internal.spec.RequestSyntax;
import io.firnid.migrations.internal.specfile.TableOption;
import java.util.ArrayList;
import java.util.List;

/** Says what the user can do about a suspected reference, with the exact options to add. */
record Remedies(Schema schema, RequestSyntax form) {
    /** For a table's key that holds the keys of another. */
    String ofSharedKey(SuspectedReference suspect) {
        List<String> name = List.of(new SpecNames(schema).of(suspect.column()).toString());
        return "If it is one, leave " + suspect.column().table() + " out, and declare the column when you migrate "
                + suspect.key().table() + ". If it holds something else, add "
                + form.shown(List.of(form.line("not-referenced-by", name))) + " to the options of "
                + suspect.column().table() + ".";
    }

    /**
     * @param tables how many tables it was found for
     * @param when how the sentence about declaring it begins
     * @param orphans whether values that are no keys need a choice too
     */
    String of(SuspectedReference suspect, int tables, TableColumn source, String when, boolean orphans) {
        SpecNames specNames = new SpecNames(schema);
        ValueLocation location = suspect.location();
        List<String> names =
                new ArrayList<>(List.of(specNames.of(location.column()).toString()));
        if (location.typeColumn() != null && !location.type().isEmpty()) {
            names.addAll(List.of(specNames.of(location.typeColumn()), location.type()));
        }
        String disown =
                " If it holds something else, add " + form.shown(List.of(form.line("not-referenced-by", names))) + ".";
        if (location.member() != null) {
            return "Firnid does not translate keys inside JSON or a list. Accept this finding, and afterwards update them through the legacy key."
                    + disown;
        }
        if (location.untyped()) {
            return "Give those rows a type. Or, if every row refers to "
                    + suspect.key().table()
                    + ", declare the column with " + form.shown(List.of(form.line("referenced-by", names)))
                    + " in place of its types." + disown;
        }
        List<String> lines =
                new ArrayList<>(List.of(form.line(suspect.option().toString(), suspect.arguments(specNames))));
        if (orphans && suspect.option() != TableOption.AUDITED_IN) {
            lines.add(form.line("keep-orphans", List.of()));
        }
        String retype = location.reference(source).isPresent()
                ? ""
                : "Change it to " + Orphans.typeOf(source)
                        + (location.column().column().isArray() ? "[]" : "") + " first. ";
        return retype + when + " " + form.shown(lines) + " to the options of "
                + (tables > 1 ? "the table that it refers to" : suspect.key().table()) + "." + disown
                + (tables > 1 ? " A column can be declared for several tables." : "")
                + (suspect.otherKeys().isEmpty() || location.typeColumn() != null
                        ? ""
                        : " Its name fits " + suspect.otherKeys().get(0).table()
                                + " too. If it holds keys of both, declare it as a polymorphic reference.");
    }
}
