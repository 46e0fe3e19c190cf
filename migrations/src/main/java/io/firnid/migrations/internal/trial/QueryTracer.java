package io.firnid.migrations.internal.trial;

import static io.firnid.migrations.internal.trial.TracedValue.computed;
import static io.firnid.migrations.internal.trial.TracedValue.mostRelevant;

import io.firnid.migrations.internal.trial.TracedValue.ValueKind;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Walks the tree of an analysed statement, and works out what each expression in it holds. */
final class QueryTracer {
    /** A query's {@code commandType}. */
    private static final int CMD_INSERT = 3;

    // The values of a range table entry's rtekind. The expression of a check or a policy has no range table.
    private static final int NO_RANGE_TABLE = -1;
    private static final int RTE_RELATION = 0;
    private static final int RTE_SUBQUERY = 1;
    private static final int RTE_JOIN = 2;
    private static final int RTE_FUNCTION = 3;
    private static final int RTE_VALUES = 5;
    private static final int RTE_CTE = 6;

    // The values of paramkind and subLinkType, by their names in PostgreSQL's source.
    private static final int PARAM_EXTERN = 0;
    private static final int PARAM_MULTIEXPR = 3;
    private static final int EXPR_SUBLINK = 4;
    private static final int ARRAY_SUBLINK = 6;

    /** The tables of a query, inside those of the queries around it. */
    private record QueryScope(QueryNode query, @Nullable QueryScope outer) {
        QueryScope up(long levels) {
            return levels <= 0 || outer == null ? this : outer.up(levels - 1);
        }
    }

    final KeyFlow flow = new KeyFlow();

    private final CatalogNames names;
    private final KeyOperations operations;
    private final LongFunction<TracedValue> rows;
    private final Map<Long, TracedValue> results;
    private final List<TracedValue> parameters;
    private final IdentityHashMap<QueryNode, TracedValue> evaluated = new IdentityHashMap<>();
    private TracedValue subquery = TracedValue.UNKNOWN;

    /** The column or variable that takes the value of the current expression, or empty. */
    private String destination = "";

    /**
     * @param rows gives a relation's row by its oid or that of its type. For 0, it gives the row of the table that a check,
     *     policy or trigger belongs to
     * @param results what functions are known to return, by their oids
     */
    QueryTracer(
            CatalogNames names,
            LongFunction<TracedValue> rows,
            Map<Long, TracedValue> results,
            List<TracedValue> parameters) {
        this.names = names;
        this.operations = new KeyOperations(names, flow);
        this.rows = rows;
        this.results = results;
        this.parameters = parameters;
    }

    /** Returns the tree's value, which for a query is a row of its result. */
    TracedValue trace(QueryNode tree, String destination) {
        this.destination = destination;
        return value(tree, new QueryScope(QueryNode.NONE, null));
    }

    private TracedValue value(QueryNode node, QueryScope scope) {
        if (node.fields.isEmpty() && node.items.isEmpty()) {
            return TracedValue.UNKNOWN;
        }
        if (!evaluated.containsKey(node)) {
            evaluated.put(node, TracedValue.UNKNOWN);
            QueryScope inner = node.is("QUERY") ? new QueryScope(node, scope) : scope;
            TracedValue value = evaluate(node, inner);
            evaluated.put(node, node.is("(") || node.is("QUERY") ? value : value.typed(names.typeOf(node, value)));
            node.fields.values().forEach(child -> value(child, inner));
        }
        return evaluated.getOrDefault(node, TracedValue.UNKNOWN);
    }

    /** Where a node has two names, the shorter one is that of PostgreSQL 14. */
    private TracedValue evaluate(QueryNode node, QueryScope scope) {
        return switch (node.text) {
            case "(" -> mostRelevant(values(node.items, scope));
            case "QUERY" -> query(node, scope);
            case "VAR" -> readColumn(column(node, scope.up(node.number("varlevelsup"))));
            case "FIELDSELECT" -> readColumn(value(node.get("arg"), scope).field(node.number("fieldnum")));
            case "PARAM" -> parameter(node, scope);
            case "CONST" -> Constants.value(node, names.typeOf(node, TracedValue.UNKNOWN));
            case "TARGETENTRY" -> value(node.get("expr"), scope);
            case "RELABELTYPE", "COERCETODOMAIN", "NAMEDARGEXPR", "COLLATEEXPR", "COLLATE" ->
                value(node.get("arg"), scope);
            case "COERCEVIAIO", "ARRAYCOERCEEXPR" -> operations.cast(node, value(node.get("arg"), scope), destination);
            case "SUBSCRIPTINGREF" -> value(node.get("refexpr"), scope);
            case "COALESCEEXPR", "COALESCE" -> KeyOperations.coalesce(values(node.list("args"), scope));
            case "MINMAXEXPR", "MINMAX", "NULLIFEXPR" -> computed(values(node.list("args"), scope));
            case "ARRAYEXPR", "ARRAY" -> value(node.get("elements"), scope);
            case "ROWEXPR", "ROW" -> TracedValue.UNKNOWN.with(values(node.list("args"), scope));
            case "CASEWHEN", "WHEN" -> value(node.get("result"), scope);
            case "CASEEXPR", "CASE" -> computed(values(List.of(node.get("args"), node.get("defresult")), scope));
            case "SUBLINK" -> sublink(node, scope);
            case "OPEXPR", "SCALARARRAYOPEXPR", "DISTINCTEXPR" -> operations.operator(node, arguments(node, scope));
            case "FUNCEXPR" ->
                KeyOperations.isCast(node)
                        ? operations.cast(node, value(node.list("args").get(0), scope), destination)
                        : call(node.number("funcid"), node, scope);
            case "AGGREF" -> call(node.number("aggfnoid"), node, scope);
            case "WINDOWFUNC" -> call(node.number("winfnoid"), node, scope);
            default -> TracedValue.UNKNOWN;
        };
    }

    private TracedValue query(QueryNode query, QueryScope scope) {
        String outer = destination;
        query.list("cteList").forEach(cte -> value(cte, scope));
        QueryNode table = query.get("rtable").item(query.number("resultRelation"));
        boolean writes = table.number("relid") > 0;
        if (query.number("commandType") == CMD_INSERT) {
            flow.insertedTable = rows.apply(table.number("relid")).label();
        }
        List<QueryNode> written = new ArrayList<>(writes ? query.list("targetList") : List.of());
        written.addAll(query.get("onConflict").list("onConflictSet"));
        query.list("mergeActionList").forEach(action -> written.addAll(action.list("targetList")));
        for (QueryNode entry : written) {
            TracedValue target = rows.apply(table.number("relid")).field(entry.number("resno"));
            destination = target.label();
            TracedValue value = value(entry, scope);
            flow.store(target, value);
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
                result.add(mostRelevant(branches)
                        .typed(branches.get(0).type())
                        .named(entry.get("resname").text.replaceAll("(?s)\\\\(.)", "$1")));
            }
        }
        return TracedValue.UNKNOWN.with(result);
    }

    private TracedValue column(QueryNode variable, QueryScope scope) {
        QueryNode table = scope.query().get("rtable").item(variable.number("varno"));
        long position = variable.number("varattno");
        TracedValue row = switch ((int) table.number("rtekind")) {
            case NO_RANGE_TABLE, RTE_RELATION -> rows.apply(Math.max(0, table.number("relid")));
            case RTE_SUBQUERY -> value(table.get("subquery"), scope);
            case RTE_JOIN -> row(List.of(table.get("joinaliasvars")), scope);
            case RTE_FUNCTION -> {
                TracedValue result = value(table.get("functions").item(1).get("funcexpr"), scope);
                yield result.fields().isEmpty() ? TracedValue.UNKNOWN.with(List.of(result)) : result;
            }
            case RTE_VALUES -> row(table.list("values_lists"), scope);
            case RTE_CTE -> {
                QueryScope owner = scope.up(table.number("ctelevelsup"));
                yield mostRelevant(owner.query().list("cteList").stream()
                        .filter(cte -> cte.get("ctename").is(table.get("ctename").text))
                        .map(cte -> value(cte.get("ctequery"), owner))
                        .toList());
            }
            default -> row(List.of(table.get("groupexprs")), scope);
        };
        return position == 0 ? row : row.field(position);
    }

    /** A variable, a column of the subquery after {@code IN}, or one of that in {@code SET (a, b) = (SELECT ...)}. */
    private TracedValue parameter(QueryNode node, QueryScope scope) {
        long id = node.number("paramid");
        if (node.number("paramkind") != PARAM_MULTIEXPR) {
            return (node.number("paramkind") == PARAM_EXTERN ? TracedValue.UNKNOWN.with(parameters) : subquery)
                    .field(id);
        }
        return mostRelevant(scope.query().list("targetList").stream()
                .map(entry -> entry.get("expr"))
                .filter(sublink -> sublink.number("subLinkId") == id >> 16)
                .map(sublink -> value(sublink.get("subselect"), scope).field(id & 0xffff))
                .toList());
    }

    /** One row for several lists of expressions. */
    private TracedValue row(List<QueryNode> lists, QueryScope scope) {
        List<TracedValue> fields = new ArrayList<>();
        for (int i = 1; i <= lists.get(0).items.size(); i++) {
            int position = i;
            fields.add(mostRelevant(
                    values(lists.stream().map(list -> list.item(position)).toList(), scope)));
        }
        return TracedValue.UNKNOWN.with(fields);
    }

    private TracedValue readColumn(TracedValue column) {
        if (column.kind() == ValueKind.RETIRED) {
            flow.reportRetired(column);
        }
        return column.kind() == ValueKind.PLAIN
                        && column.key() == null
                        && column.isNarrow()
                        && !column.label().isEmpty()
                ? column.as(ValueKind.NARROW)
                : column;
    }

    private TracedValue sublink(QueryNode node, QueryScope scope) {
        TracedValue outer = subquery;
        TracedValue row = value(node.get("subselect"), scope);
        subquery = row;
        value(node.get("testexpr"), scope);
        subquery = outer;
        return switch ((int) node.number("subLinkType")) {
            case EXPR_SUBLINK -> row.field(1);
            case ARRAY_SUBLINK -> row.field(1).typed(row.field(1).type() + "[]");
            default -> TracedValue.UNKNOWN.typed("boolean");
        };
    }

    private TracedValue call(long function, QueryNode node, QueryScope scope) {
        List<TracedValue> arguments = arguments(node, scope);
        for (int i = 0; i < arguments.size(); i++) {
            QueryNode argument = node.list("args").get(i);
            arguments.set(i, arguments.get(i).named(argument.is("NAMEDARGEXPR") ? argument.get("name").text : ""));
        }
        String builtIn = names.functions().get(function);
        if (builtIn != null) {
            return operations.builtInFunction(builtIn, node, arguments);
        }
        flow.calls.add(new KeyFlow.FunctionCall(function, arguments));
        TracedValue result = results.getOrDefault(function, rows.apply(node.number("funcresulttype")));
        return result.key() == null && result.typed(names.typeOf(node, result)).isNarrow()
                ? TracedValue.of("", "integer", "a function's integer result").as(ValueKind.NARROW_INPUT)
                : result;
    }

    /** The arguments of an operator or a function. They are not what the current destination takes. */
    private List<TracedValue> arguments(QueryNode node, QueryScope scope) {
        String outer = destination;
        destination = "";
        List<TracedValue> arguments = values(node.list("args"), scope);
        destination = outer;
        return arguments;
    }

    private List<TracedValue> values(List<QueryNode> nodes, QueryScope scope) {
        List<TracedValue> values = new ArrayList<>();
        for (QueryNode node : nodes) {
            values.add(value(node, scope));
        }
        return values;
    }
}
