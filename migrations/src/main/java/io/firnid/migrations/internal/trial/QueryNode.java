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
    private static final Pattern TOKEN = Pattern.compile("[(){}]|(?:[^ \\n\\t(){}\\\\]++|\\\\.)++", Pattern.DOTALL);

    /** The node's type, or the plain value. */
    final String text;

    /** A list's items. A constant has its bytes here. */
    final List<QueryNode> items = new ArrayList<>();

    final Map<String, QueryNode> fields = new LinkedHashMap<>();
    private String pendingField = "";

    private QueryNode(String text) {
        this.text = text;
    }

    /** A list of all that the text holds, or {@link #NONE} if it is nested too deeply to follow. */
    static QueryNode parse(String tree) {
        Deque<QueryNode> parents = new ArrayDeque<>();
        QueryNode current = new QueryNode("(");
        for (Matcher next = TOKEN.matcher(tree); next.find(); ) {
            String token = next.group();
            if (token.equals(")") || token.equals("}")) {
                current = parents.isEmpty() ? current : parents.pop();
            } else if (token.startsWith(":") && current.pendingField.isEmpty()) {
                current.pendingField = token.substring(1);
            } else {
                QueryNode node = new QueryNode(token.equals("{") && next.find() ? next.group() : token);
                if (current.pendingField.isEmpty()) {
                    current.items.add(node);
                } else {
                    current.fields.put(current.pendingField, node);
                    current.pendingField = "";
                }
                if (token.equals("{") || token.equals("(")) {
                    parents.push(current);
                    current = node;
                }
                if (parents.size() > MAX_DEPTH) {
                    return NONE;
                }
            }
        }
        return parents.isEmpty() ? current : NONE;
    }

    boolean is(String type) {
        return text.equals(type);
    }

    QueryNode get(String field) {
        return fields.getOrDefault(field, NONE);
    }

    /** The item at a position that is counted from 1, as the server counts. */
    QueryNode item(long position) {
        return position < 1 || position > items.size() ? NONE : items.get((int) position - 1);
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
