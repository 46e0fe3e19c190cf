package io.firnid.migrations.internal.trial;

import static io.firnid.migrations.internal.trial.TracedValue.computed;
import static io.firnid.migrations.internal.trial.TracedValue.either;

import io.firnid.migrations.internal.trial.TracedValue.Content;
import io.firnid.migrations.internal.trial.TracedValue.HeldKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Follows keys through analysed SQL, to the places where their size or their values matter. */
final class KeyFlow {
    private static final int INSERT = 3;
    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=", "@>", "<@", "&&");
    private static final Set<String> PASSING = Set.of(
            "+ - * || max min abs unnest array_agg array_append array_prepend array_cat array_remove lag lead first_value last_value to_json to_jsonb row_to_json"
                    .split(" "));
    private static final List<String> TYPE_FIELDS = List.of(
            "vartype consttype paramtype aggtype wintype funcresulttype opresulttype resulttype casetype coalescetype minmaxtype array_typeid row_typeid refrestype type typeId"
                    .split(" "));

    enum Fault {
        NARROW,
        LITERAL,
        ORDER,
        SEQUENCE,
        RETIRED
    }

    /** @param text what the SQL does, to follow its name */
    record Problem(Fault fault, String column, String text) {}

    /** The server's names by oid: of types, and of built-in operators and functions. */
    record Names(Map<Long, String> types, Map<Long, String> operators, Map<Long, String> functions) {}

    /** The tables of a query, inside those of the queries around it. */
    private record Scope(QueryNode query, @Nullable Scope outer) {
        Scope up(long levels) {
            return levels <= 0 || outer == null ? this : outer.up(levels - 1);
        }
    }

    final Set<Problem> problems = new LinkedHashSet<>();

    /** For each column that is written, its label and that of the column from which it is filled. */
    final List<List<String>> copies = new ArrayList<>();

    /** The arguments of the user's functions that are called. */
    final List<Map.Entry<Long, List<TracedValue>>> calls = new ArrayList<>();

    /** The inputs that are used as keys, by their labels. */
    final Map<String, HeldKey> inputs = new HashMap<>();

    /** The table into which it inserts, if any. */
    String inserted = "";

    private final Names names;
    private final LongFunction<TracedValue> rows;
    private final Map<Long, TracedValue> results;
    private final List<TracedValue> parameters;
    private final IdentityHashMap<QueryNode, TracedValue> known = new IdentityHashMap<>();
    private TracedValue subquery = TracedValue.UNKNOWN;
    private String destination = "";

    /**
     * @param rows gives a relation's row by its oid or that of its type; for 0, that of the table on which a check, policy or trigger hangs
     * @param results what functions are known to return, by their oids
     */
    KeyFlow(Names names, LongFunction<TracedValue> rows, Map<Long, TracedValue> results, List<TracedValue> parameters) {
        this.names = names;
        this.rows = rows;
        this.results = results;
        this.parameters = parameters;
    }

    /** The tree's value, which for a query is a row of its result. */
    TracedValue follow(QueryNode tree, String destination) {
        this.destination = destination;
        return value(tree, new Scope(QueryNode.NONE, null));
    }

    /** Notes what is wrong with putting a value into a column or a variable. */
    void store(TracedValue target, TracedValue value) {
        HeldKey key = target.key();
        if (key == null && value.key() != null && target.isNarrow()) {
            narrowed(value.key(), target.type(), target.label());
        } else if (key != null && value.content() == Content.SEQUENCE && key.own() && key.timed()) {
            problems.add(new Problem(
                    Fault.SEQUENCE,
                    key.label(),
                    "makes " + key.label() + " in the old way, so that it is no key of the new kind"));
        } else if (key != null && value.content() == Content.FALLBACK) {
            meet(
                    key,
                    TracedValue.of("", "", "a constant").as(Content.LITERAL),
                    "can fill " + key.label() + " with ",
                    true);
        } else if (key != null) {
            meet(key, value, "fills " + key.label() + " with ", true);
        }
    }

    private TracedValue value(QueryNode node, Scope scope) {
        if (node.fields.isEmpty() && node.items.isEmpty()) {
            return TracedValue.UNKNOWN;
        }
        if (!known.containsKey(node)) {
            known.put(node, TracedValue.UNKNOWN);
            Scope inner = node.is("QUERY") ? new Scope(node, scope) : scope;
            TracedValue value = evaluate(node, inner);
            known.put(node, node.is("(") || node.is("QUERY") ? value : value.typed(type(node, value)));
            node.fields.values().forEach(child -> value(child, inner));
        }
        return known.getOrDefault(node, TracedValue.UNKNOWN);
    }

    /** Where a node has two names, the shorter one is that of PostgreSQL 14. */
    private TracedValue evaluate(QueryNode node, Scope scope) {
        return switch (node.text) {
            case "(" -> either(values(node.items, scope));
            case "QUERY" -> query(node, scope);
            case "VAR" -> read(column(node, scope.up(node.number("varlevelsup"))));
            case "FIELDSELECT" -> read(value(node.get("arg"), scope).field(node.number("fieldnum")));
            case "PARAM" -> parameter(node, scope);
            case "CONST" -> Constants.value(node, type(node, TracedValue.UNKNOWN));
            case "TARGETENTRY" -> value(node.get("expr"), scope);
            case "RELABELTYPE", "COERCETODOMAIN", "NAMEDARGEXPR", "COLLATEEXPR", "COLLATE" ->
                value(node.get("arg"), scope);
            case "COERCEVIAIO", "ARRAYCOERCEEXPR" -> cast(node, List.of(node.get("arg")), scope);
            case "SUBSCRIPTINGREF" -> value(node.get("refexpr"), scope);
            case "COALESCEEXPR", "COALESCE" -> coalesce(values(node.list("args"), scope));
            case "MINMAXEXPR", "MINMAX", "NULLIFEXPR" -> computed(values(node.list("args"), scope));
            case "ARRAYEXPR", "ARRAY" -> value(node.get("elements"), scope);
            case "ROWEXPR", "ROW" -> TracedValue.UNKNOWN.with(values(node.list("args"), scope));
            case "CASEWHEN", "WHEN" -> value(node.get("result"), scope);
            case "CASEEXPR", "CASE" -> computed(values(List.of(node.get("args"), node.get("defresult")), scope));
            case "SUBLINK" -> sublink(node, scope);
            case "OPEXPR", "SCALARARRAYOPEXPR", "DISTINCTEXPR" -> operator(node, scope);
            case "FUNCEXPR" ->
                node.number("funcformat") == 1 || node.number("funcformat") == 2
                        ? cast(node, node.list("args"), scope)
                        : call(node.number("funcid"), node, scope);
            case "AGGREF" -> call(node.number("aggfnoid"), node, scope);
            case "WINDOWFUNC" -> call(node.number("winfnoid"), node, scope);
            default -> TracedValue.UNKNOWN;
        };
    }

    /** A constant that stands in for a missing reference names a row. */
    private TracedValue coalesce(List<TracedValue> values) {
        HeldKey key = values.get(0).key();
        TracedValue last = values.get(values.size() - 1);
        if (key != null && !key.own() && !values.get(0).label().isEmpty() && last.content() == Content.LITERAL) {
            return computed(values).as(Content.FALLBACK);
        }
        return last.content() == Content.SEQUENCE ? computed(values).as(Content.SEQUENCE) : computed(values);
    }

    private TracedValue query(QueryNode query, Scope scope) {
        String outer = destination;
        query.list("cteList").forEach(cte -> value(cte, scope));
        QueryNode table = query.get("rtable").item(query.number("resultRelation"));
        boolean writes = table.number("relid") > 0;
        if (query.number("commandType") == INSERT) {
            inserted = rows.apply(table.number("relid")).label();
        }
        List<QueryNode> written = new ArrayList<>(writes ? query.list("targetList") : List.of());
        written.addAll(query.get("onConflict").list("onConflictSet"));
        query.list("mergeActionList").forEach(action -> written.addAll(action.list("targetList")));
        for (QueryNode entry : written) {
            TracedValue target = rows.apply(table.number("relid")).field(entry.number("resno"));
            destination = target.label();
            TracedValue value = value(entry, scope);
            store(target, value);
            copies.add(List.of(target.label(), value.label()));
        }
        destination = outer;
        List<TracedValue> result = new ArrayList<>();
        for (QueryNode entry : query.list(writes ? "returningList" : "targetList")) {
            List<TracedValue> branches = new ArrayList<>(List.of(value(entry, scope)));
            for (QueryNode branch :
                    query.get("setOperations").fields.isEmpty() ? List.<QueryNode>of() : query.list("rtable")) {
                branches.add(value(branch.get("subquery"), scope).field(entry.number("resno")));
            }
            if (!entry.get("resjunk").is("true")) {
                result.add(either(branches)
                        .typed(branches.get(0).type())
                        .named(entry.get("resname").text.replaceAll("(?s)\\\\(.)", "$1")));
            }
        }
        return TracedValue.UNKNOWN.with(result);
    }

    private TracedValue column(QueryNode variable, Scope scope) {
        QueryNode table = scope.query().get("rtable").item(variable.number("varno"));
        long place = variable.number("varattno");
        TracedValue row = switch ((int) table.number("rtekind")) {
            case -1, 0 -> rows.apply(Math.max(0, table.number("relid")));
            case 1 -> value(table.get("subquery"), scope);
            case 2 -> row(List.of(table.get("joinaliasvars")), scope);
            case 3 -> {
                TracedValue result = value(table.get("functions").item(1).get("funcexpr"), scope);
                yield result.fields().isEmpty() ? TracedValue.UNKNOWN.with(List.of(result)) : result;
            }
            case 5 -> row(table.list("values_lists"), scope);
            case 6 -> {
                Scope owner = scope.up(table.number("ctelevelsup"));
                yield either(owner.query().list("cteList").stream()
                        .filter(cte -> cte.get("ctename").is(table.get("ctename").text))
                        .map(cte -> value(cte.get("ctequery"), owner))
                        .toList());
            }
            default -> row(List.of(table.get("groupexprs")), scope);
        };
        return place == 0 ? row : row.field(place);
    }

    /** A variable, a column of the subquery after {@code IN}, or one of that in {@code SET (a, b) = (SELECT ...)}. */
    private TracedValue parameter(QueryNode node, Scope scope) {
        long id = node.number("paramid");
        if (node.number("paramkind") != 3) {
            return (node.number("paramkind") == 0 ? TracedValue.UNKNOWN.with(parameters) : subquery).field(id);
        }
        return either(scope.query().list("targetList").stream()
                .map(entry -> entry.get("expr"))
                .filter(sublink -> sublink.number("subLinkId") == id >> 16)
                .map(sublink -> value(sublink.get("subselect"), scope).field(id & 0xffff))
                .toList());
    }

    /** One row for several lists of expressions. */
    private TracedValue row(List<QueryNode> lists, Scope scope) {
        List<TracedValue> fields = new ArrayList<>();
        for (int i = 1; i <= lists.get(0).items.size(); i++) {
            int place = i;
            fields.add(
                    either(values(lists.stream().map(list -> list.item(place)).toList(), scope)));
        }
        return TracedValue.UNKNOWN.with(fields);
    }

    private TracedValue read(TracedValue column) {
        if (column.content() == Content.RETIRED) {
            problems.add(new Problem(Fault.RETIRED, column.name(), "uses " + column.label()));
        }
        return column.content() == Content.PLAIN
                        && column.key() == null
                        && column.isNarrow()
                        && !column.label().isEmpty()
                ? column.as(Content.NARROW)
                : column;
    }

    private TracedValue sublink(QueryNode node, Scope scope) {
        TracedValue outer = subquery;
        TracedValue row = value(node.get("subselect"), scope);
        subquery = row;
        value(node.get("testexpr"), scope);
        subquery = outer;
        return switch ((int) node.number("subLinkType")) {
            case 4 -> row.field(1);
            case 6 -> row.field(1).typed(row.field(1).type() + "[]");
            default -> TracedValue.UNKNOWN.typed("boolean");
        };
    }

    private TracedValue cast(QueryNode node, List<QueryNode> arguments, Scope scope) {
        TracedValue value = value(arguments.get(0), scope);
        TracedValue result = value.typed(type(node, value));
        HeldKey key = value.key();
        if (key == null) {
            return node.is("COERCEVIAIO") && result.isNarrow() && value.content() != Content.LITERAL
                    ? result.as(Content.NARROW_INPUT)
                    : result;
        }
        // A length or a precision is the second argument of its cast.
        long modifier = arguments.size() > 1 ? Constants.integer(arguments.get(1)) - 4 : -1;
        long room = result.type().equals("numeric") ? (modifier >> 16) - (modifier & 0x7ff) : modifier;
        boolean tooShort = modifier > 0 && key.timed() && room < key.digits();
        boolean rounds = key.timed()
                && (node.number("funcformat") == 1 || !destination.isEmpty())
                && Set.of("real", "double precision").contains(result.type());
        boolean widens = node.number("funcformat") == 2 && value.type().equals("smallint");
        if ((result.isNarrow() && !widens) || tooShort || rounds) {
            narrowed(key, result.type() + (tooShort ? "(" + room + ")" : ""), destination);
            return TracedValue.UNKNOWN;
        }
        return result;
    }

    private void narrowed(HeldKey key, String type, String target) {
        if (key.restored()) {
            return;
        }
        problems.add(new Problem(
                Fault.NARROW,
                key.label(),
                (target.isEmpty()
                                ? "casts " + key.label() + " to "
                                : "puts " + key.label() + " into " + target + " as ")
                        + type + ", which is too narrow" + when(key)));
    }

    private static String when(HeldKey key) {
        return key.timed() ? " for the new keys" : " once the keys outgrow it";
    }

    private TracedValue operator(QueryNode node, Scope scope) {
        String name = names.operators().getOrDefault(node.number("opno"), "");
        String outer = destination;
        destination = "";
        List<TracedValue> sides = values(node.list("args"), scope);
        destination = outer;
        if (sides.size() == 2 && COMPARISONS.contains(name)) {
            for (int i = 0; i < 2; i++) {
                HeldKey key = sides.get(i).key();
                TracedValue other = sides.get(1 - i);
                boolean ordered = name.matches("[<>]=?");
                boolean bare = !sides.get(i).label().isEmpty();
                boolean positive = other.label().equals("1") && name.equals(i == 0 ? ">=" : "<=");
                if (key != null && !positive && (bare || other.content() != Content.LITERAL)) {
                    meet(key, other, "compares " + key.label() + " with ", !ordered);
                }
                if (key != null && key.translated() && ordered && other.key() != null) {
                    problems.add(new Problem(Fault.ORDER, key.label(), "relies on the order of " + key.label()));
                    break;
                }
            }
        } else if (name.equals("->") || name.equals("->>")) {
            return sides.get(0).field(Constants.text(node.get("args").item(2)));
        }
        boolean distance = name.equals("-") && sides.stream().allMatch(side -> side.key() != null);
        TracedValue result = PASSING.contains(name) && !distance ? computed(sides) : TracedValue.UNKNOWN;
        HeldKey key = result.key();
        String type = type(node, TracedValue.UNKNOWN);
        if (name.equals("||") && !type.endsWith("[]")) {
            return inText(key);
        }
        long constant = sides.stream()
                .filter(side ->
                        side.content() == Content.LITERAL && !side.type().startsWith("uuid"))
                .mapToLong(side -> Long.parseLong(side.label()))
                .max()
                .orElse(0);
        if (key != null && key.timed() && name.equals("*") && type.equals("bigint") && constant > 2) {
            problems.add(
                    new Problem(Fault.NARROW, key.label(), "multiplies " + key.label() + " beyond the end of bigint"));
        }
        return key != null && key.own() && name.equals("+") && constant > 0 ? result.as(Content.SEQUENCE) : result;
    }

    /** A text with a key in it is at least as long, but stands for no row. */
    private static TracedValue inText(@Nullable HeldKey key) {
        return TracedValue.UNKNOWN.holding(key == null ? null : key.asArgument());
    }

    /** Notes what is wrong with a value that stands for a key. */
    void meet(HeldKey key, TracedValue other, String doing, boolean equal) {
        if (other.key() != null || key.passed()) {
            return;
        }
        if (other.content() == Content.LITERAL && key.translated()) {
            problems.add(new Problem(
                    Fault.LITERAL, key.label(), doing + other.label() + ", which will no longer be that row's key"));
        } else if (!key.restored()
                && (other.content() == Content.NARROW_INPUT
                        || (other.content() == Content.NARROW && equal && key.translated()))) {
            problems.add(new Problem(
                    Fault.NARROW,
                    key.label(),
                    doing + (other.label().isEmpty() ? "an integer" : other.label()) + ", which is too narrow"
                            + when(key)));
        } else if (other.content() == Content.INPUT && equal) {
            inputs.put(other.label(), key);
        }
    }

    private TracedValue call(long function, QueryNode node, Scope scope) {
        String name = names.functions().getOrDefault(function, "");
        String outer = destination;
        destination = "";
        List<TracedValue> arguments = new ArrayList<>();
        for (QueryNode argument : node.list("args")) {
            arguments.add(value(argument, scope).named(argument.is("NAMEDARGEXPR") ? argument.get("name").text : ""));
        }
        destination = outer;
        if (name.isEmpty()) {
            calls.add(Map.entry(function, arguments));
            TracedValue result = results.getOrDefault(function, rows.apply(node.number("funcresulttype")));
            return result.key() == null && result.typed(type(node, result)).isNarrow()
                    ? TracedValue.of("", "integer", "a function's integer result")
                            .as(Content.NARROW_INPUT)
                    : result;
        }
        HeldKey key = arguments.size() < 2 ? null : arguments.get(0).key();
        if (key != null && key.timed() && name.matches("[lr]pad|to_char")) {
            QueryNode format = node.get("args").item(2);
            long room = name.equals("to_char")
                    ? Constants.text(format).replaceAll("[^09]", "").length()
                    : Constants.integer(format);
            if (room > 0 && room < key.digits()) {
                problems.add(new Problem(
                        Fault.NARROW,
                        key.label(),
                        "fits " + key.label() + " into " + room + " characters with " + name + ", which is too narrow"
                                + when(key)));
            }
        }
        if (name.matches("concat|concat_ws|to_hex")) {
            return inText(either(arguments).key());
        }
        if (name.equals("nextval") || name.equals("gen_random_uuid")) {
            return TracedValue.UNKNOWN.as(Content.SEQUENCE);
        }
        return PASSING.contains(name) ? computed(arguments) : TracedValue.UNKNOWN;
    }

    private List<TracedValue> values(List<QueryNode> nodes, Scope scope) {
        List<TracedValue> values = new ArrayList<>();
        for (QueryNode node : nodes) {
            values.add(value(node, scope));
        }
        return values;
    }

    private String type(QueryNode node, TracedValue value) {
        for (String field : TYPE_FIELDS) {
            if (node.number(field) > 0) {
                return names.types().getOrDefault(node.number(field), value.type());
            }
        }
        return node.text.matches("BOOLEXPR|NULLTEST|BOOLEANTEST|SCALARARRAYOPEXPR") ? "boolean" : value.type();
    }
}
