package io.firnid.migrations.internal.trial;

import java.util.List;
import java.util.Map;

/** The server's names by oid: of types, and of built-in operators and functions. */
record CatalogNames(Map<Long, String> types, Map<Long, String> operators, Map<Long, String> functions) {
    /** The fields in which the different kinds of node keep the oid of their type. */
    private static final List<String> TYPE_FIELDS = List.of(
            "vartype consttype paramtype aggtype wintype funcresulttype opresulttype resulttype casetype coalescetype minmaxtype array_typeid row_typeid refrestype type typeId"
                    .split(" "));

    /** The type of an expression, or that of the fallback if the node names no known type. */
    String typeOf(QueryNode node, TracedValue fallback) {
        for (String field : TYPE_FIELDS) {
            if (node.number(field) > 0) {
                return types.getOrDefault(node.number(field), fallback.type());
            }
        }
        return node.text.matches("BOOLEXPR|NULLTEST|BOOLEANTEST|SCALARARRAYOPEXPR") ? "boolean" : fallback.type();
    }
}
