package io.firnid.migrations.internal.survey;

import io.firnid.migrations.internal.schema.Column;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.schema.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the words of a name say, whatever else the schema holds. */
final class NameWords {
    private static final Pattern WORD_BREAK = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|[ $#-]");
    static final Pattern PARENT = Pattern.compile("(?:.*_)?parent(?:_?id)?");
    static final Pattern ACTOR = Pattern.compile(
            ".*(?:_|ed)by(?:_?id)?|(?:.*_)?(?:author|owner|creator|updater|editor|assignee|uploader|approver|reviewer|modifier|whodunnit)(?:_?id)?");
    static final Pattern EXTERNAL_SYSTEM = Pattern.compile(
            "(?:^|_)(external|ext|remote|upstream|third_party|provider|stripe|paypal|github|google|facebook|twitter|slack|jira)_");
    static final Pattern COPY_MARK = Pattern.compile(
            "_(?:a|aud|audits?|h|hist|history|histories|archived?|logs?|versions?|revisions?|backup|bak|copy|old|deleted|snapshots?)(?:_?\\d+)?$"
                    + "|^(?:aud|audit|hist|history|archived?|log|old|deleted)_|historical_?");
    private static final Pattern ID_WORD = Pattern.compile(
            "(?:^|_)(?:ids?|fk|pk|refs?|reference|uuid|guid)(?:_|\\d*$)|(?:object|entity|record|row|item|target|source|owner|parent|subject)_?(?:id|key)$|_to$");
    private static final Pattern QUANTITY = Pattern.compile(
            "(?:^|_)(?:n|i|count|total|sum|qty|quantity|amount|price|cost|size|length|width|height|weight|duration|age|position|pos|"
                    + "sort|order|ordinal|index|idx|seq|rank|rating|score|level|priority|version|rev|revision|number|num|no|line|page|step|"
                    + "year|month|week|day|hour|minute|second|millisecond|byte|point|percent|stock|attempt|"
                    + "discount|tax|fee|rate|balance|temperature|view|like|vote)s?(?:_|$)");
    private static final Pattern CODE =
            Pattern.compile("(?:.*type|(?:.*_)?(?:status|state|kind|priority|gender|currency|language|locale))_id");
    private static final Pattern TYPE_WORD =
            Pattern.compile("(?:type|class|kind|model|table|entity|(?:^|_)(?:ct|tbl))(?:_?(?:id|name))?$");
    private static final Pattern REVISION = Pattern.compile(
            "rev_?(?:id|type|end)?|revision(?:_.*)?|(?:audit|history)_.*|operation|valid_(?:from|to)|sys_period");
    private static final Map<String, String> PLURALS = Map.of(
            "s",
            "",
            "es",
            "",
            "ies",
            "y",
            "people",
            "person",
            "children",
            "child",
            "men",
            "man",
            "lves",
            "lf",
            "yses",
            "ysis",
            "ices",
            "ex",
            "ia",
            "ium");
    /** A page number or a divisor is a small number, and so looks like a key of any table. */
    static final Pattern NUMBER = Pattern.compile(
            ".*_?no|(?!.*(?:creat|updat|modifi|delet|approv|chang|add|edit|review|submitt|assign|upload|clos|post|invit)ed_?by).*by");

    private NameWords() {}

    /** Whether its name says that it refers to something, though perhaps not to what. */
    static boolean isReference(String column) {
        String words = snakeCase(column);
        return (ID_WORD.matcher(words).find()
                        || PARENT.matcher(words).matches()
                        || (ACTOR.matcher(words).matches()
                                && !NUMBER.matcher(words).matches()))
                && !EXTERNAL_SYSTEM.matcher(words).find()
                && !CODE.matcher(words).matches();
    }

    /** Whether its name fits a person, but also anything else: a shop can be an owner. */
    static boolean isOwner(String column) {
        return snakeCase(column).matches("(?:.*_)?owner(?:_?id)?");
    }

    /** Whether its name says that it counts or measures, or belongs to another system. */
    static boolean isSomethingElse(String column) {
        return QUANTITY.matcher(snakeCase(column)).find()
                || CODE.matcher(snakeCase(column)).matches()
                || EXTERNAL_SYSTEM.matcher(snakeCase(column)).find();
    }

    /** Whether its name or its type says that it tells the kind of a row. */
    static boolean isType(Column column) {
        return TYPE_WORD.matcher(snakeCase(column.name())).find()
                || column.baseType().equals("regclass");
    }

    /** Whether its name says that its table keeps the revisions of another's rows. */
    static boolean isRevision(Column column) {
        return REVISION.matcher(snakeCase(column.name())).matches();
    }

    /** Whether one table's name has that of another in it, as {@code closed_shops} has {@code shop}. */
    static boolean mentions(Table table, Table other) {
        return stems(snakeCase(other.name())).stream()
                .anyMatch(stem -> Pattern.compile("(?:^|_)" + Pattern.quote(stem) + "(?:e?s)?(?:_|\\d|$)")
                        .matcher(snakeCase(table.name()))
                        .find());
    }

    /** Whether it stands in a table that is named as an audit table or another copy. */
    static boolean isInCopy(TableColumn column) {
        return Stream.of(column.table().name(), "_" + column.table().schema())
                .anyMatch(name -> COPY_MARK.matcher(snakeCase(name)).find());
    }

    /** Whether one table is named as a copy of another. */
    static boolean copies(Table copy, Table original) {
        return stems(snakeCase(original.name()))
                .contains(COPY_MARK.matcher(snakeCase(copy.name())).replaceFirst(""));
    }

    static List<String> stems(String table) {
        List<String> stems = new ArrayList<>(List.of(table));
        PLURALS.forEach((plural, singular) -> {
            if (table.endsWith(plural)) {
                stems.add(without(table, plural) + singular);
            }
        });
        return stems;
    }

    static String without(String name, String ending) {
        return name.endsWith(ending) ? name.substring(0, name.length() - ending.length()) : name;
    }

    /** The first of several words, with its underscore. */
    static String prefix(String words) {
        return words.substring(0, words.indexOf('_') + 1);
    }

    /** A name without its first word. */
    static String rest(String words) {
        return words.contains("_") ? words.substring(words.indexOf('_') + 1) : "";
    }

    static String snakeCase(String name) {
        return WORD_BREAK.matcher(name).replaceAll("_").toLowerCase(Locale.ROOT);
    }
}
