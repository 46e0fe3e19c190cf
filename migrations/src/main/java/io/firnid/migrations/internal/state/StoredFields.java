package io.firnid.migrations.internal.state;

import io.firnid.Layout;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.KeySpace;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** One flat JSON object that was stored. Readers ignore the fields that they do not know. */
public record StoredFields(Map<String, String> values) {
    public static final StoredFields NONE = new StoredFields(Map.of());

    public Optional<String> find(String field) {
        return Optional.ofNullable(values.get(field));
    }

    public String text(String field) {
        return values.getOrDefault(field, "");
    }

    public long number(String field) {
        return find(field).map(Long::parseLong).orElse(0L);
    }

    public boolean is(String field) {
        return text(field).equals("true");
    }

    /** The table that its {@code schema} and {@code table} name, if that is still there. */
    public Optional<Table> table(Schema schema) {
        return schema.exactly(text("schema"), text("table"));
    }

    public KeySpace keySpace() {
        return new KeySpace(Layout.parse(text("layout")), text("namespace"), (int) number("datacenter"));
    }

    /** The fields that name a table, with more. */
    public static Map<String, Object> of(Table table, Map<String, ?> more) {
        Map<String, Object> fields = new HashMap<>(more);
        fields.putAll(Map.of("schema", table.schema(), "table", table.name()));
        return fields;
    }

    public static Map<String, Object> of(KeySpace space) {
        return new HashMap<>(
                Map.of("layout", space.layout(), "namespace", space.namespace(), "datacenter", space.datacenter()));
    }
}
