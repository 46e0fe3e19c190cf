package io.firnid.migrations.internal.trial;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Analysed SQL, as the server stores it in a {@code pg_node_tree}: a node with fields, a list, or a plain value. */
final class QueryNode {
    static final QueryNode NONE = new QueryNode("<>");
    private static final int MAX_DEPTH = 400;
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    private static final Pattern NEXT = Pattern.compile("[(){}]|(?:[^ \\n\\t(){}\\\\]++|\\\\.)++", Pattern.DOTALL);

    /** The node's type, or the plain value. */
    final String text;

    /** A list's items. A constant has its bytes here. */
    final List<QueryNode> items = new ArrayList<>();

    final Map<String, QueryNode> fields = new LinkedHashMap<>();
    private String awaited = "";

    private QueryNode(String text) {
        this.text = text;
    }

    /** A list of all that the text holds, or {@link #NONE} if it is nested too deeply to follow. */
    static QueryNode parse(String tree) {
        Deque<QueryNode> above = new ArrayDeque<>();
        QueryNode open = new QueryNode("(");
        for (Matcher next = NEXT.matcher(tree); next.find(); ) {
            String token = next.group();
            if (token.equals(")") || token.equals("}")) {
                open = above.isEmpty() ? open : above.pop();
            } else if (token.startsWith(":") && open.awaited.isEmpty()) {
                open.awaited = token.substring(1);
            } else {
                QueryNode node = new QueryNode(token.equals("{") && next.find() ? next.group() : token);
                if (open.awaited.isEmpty()) {
                    open.items.add(node);
                } else {
                    open.fields.put(open.awaited, node);
                    open.awaited = "";
                }
                if (token.equals("{") || token.equals("(")) {
                    above.push(open);
                    open = node;
                }
                if (above.size() > MAX_DEPTH) {
                    return NONE;
                }
            }
        }
        return above.isEmpty() ? open : NONE;
    }

    boolean is(String type) {
        return text.equals(type);
    }

    QueryNode get(String field) {
        return fields.getOrDefault(field, NONE);
    }

    /** The item at a place that is counted from 1, as the server counts. */
    QueryNode item(long place) {
        return place < 1 || place > items.size() ? NONE : items.get((int) place - 1);
    }

    List<QueryNode> list(String field) {
        return get(field).items;
    }

    /** A field's number, or -1. */
    long number(String field) {
        String value = get(field).text;
        return NUMBER.matcher(value).matches() ? Long.parseLong(value) : -1;
    }

    /** A constant's value as it lies in the server's memory. */
    byte[] bytes() {
        byte[] bytes = new byte[Math.max(0, items.size() - 2)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) Integer.parseInt(items.get(i + 1).text);
        }
        return bytes;
    }
}
