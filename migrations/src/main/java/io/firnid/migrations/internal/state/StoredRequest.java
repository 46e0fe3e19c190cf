package io.firnid.migrations.internal.state;

import io.firnid.ConfigurationException;
import io.firnid.migrations.internal.schema.Schema;
import io.firnid.migrations.internal.schema.Table;
import io.firnid.migrations.internal.spec.ColumnName;
import io.firnid.migrations.internal.spec.Option;
import io.firnid.migrations.internal.spec.PolymorphicColumn;
import io.firnid.migrations.internal.spec.TableRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table's request as flat fields, so that a later run needs only the table's name. */
public final class StoredRequest {
    private StoredRequest() {}

    public static Map<String, String> fields(TableRequest request) {
        Map<String, String> fields = new HashMap<>();
        request.without(Option.NEW_REFERENCES).options().forEach((option, value) -> fields.put(option.name(), value));
        put(fields, "reference", request.references(), column -> List.of(column.table(), column.column()));
        put(fields, "unrelated", request.unrelated(), column -> List.of(column.table(), column.column()));
        put(fields, "polymorphic", request.polymorphic(), StoredRequest::parts);
        put(fields, "unrelated_type", request.unrelatedTypes(), StoredRequest::parts);
        put(fields, "audit", request.audits(), List::of);
        put(
                fields,
                "new_reference",
                List.copyOf(request.newReferences().entrySet()),
                name -> List.of(name.getKey(), name.getValue()));
        return fields;
    }

    /** What was stored, with what is given now. An option that is given keeps its value. */
    public static TableRequest read(StoredFields stored, TableRequest given) {
        Map<Option, String> options = new HashMap<>();
        for (Option option : Option.values()) {
            // What becomes of orphans may be chosen late.
            boolean chosenAnew =
                    List.of(Option.KEEP_ORPHANS, Option.NULL_ORPHANS).contains(option)
                            && (given.has(Option.KEEP_ORPHANS) || given.has(Option.NULL_ORPHANS));
            stored.find(option.name()).filter(value -> !chosenAnew).ifPresent(value -> options.put(option, value));
        }
        TableRequest request = new TableRequest(
                given.table(),
                options,
                get(stored, "reference", StoredRequest::column, given.references()),
                get(stored, "polymorphic", StoredRequest::typed, given.polymorphic()),
                get(stored, "audit", parts -> parts.get(0), given.audits()),
                get(stored, "unrelated", StoredRequest::column, given.unrelated()),
                get(stored, "unrelated_type", StoredRequest::typed, given.unrelatedTypes()),
                given.form());
        for (ColumnName disowned : given.unrelated()) {
            if (request.references().contains(disowned)
                    || request.audits().contains(disowned.toString())
                    || request.polymorphic().stream()
                            .anyMatch(typed -> typed.column().equals(disowned))) {
                throw new ConfigurationException(given.table() + ": " + disowned + " was declared as a reference.");
            }
        }
        for (PolymorphicColumn disowned : given.unrelatedTypes()) {
            if (request.polymorphic().contains(disowned)) {
                throw new ConfigurationException(given.table() + ": " + disowned.column()
                        + " was declared as a reference for " + disowned.value() + ".");
            }
        }
        for (List<String> name : StoredRequest.<List<String>>get(stored, "new_reference", parts -> parts, List.of())) {
            request = request.withNewReference(ColumnName.parse(name.get(0)), name.get(1));
        }
        for (Map.Entry<Option, String> option : given.options().entrySet()) {
            String was = options.getOrDefault(option.getKey(), option.getValue());
            if (!was.equals(option.getValue())) {
                throw new ConfigurationException(
                        given.table() + ": " + option.getValue() + " contradicts " + was + ".");
            }
            request = request.with(option.getKey(), option.getValue());
        }
        return request;
    }

    /** The same request with its tables named in full, so that it means the same under any search path. */
    public static TableRequest qualified(Schema schema, TableRequest request) {
        UnaryOperator<String> table = name -> schema.find(name).map(Table::sql).orElse(name);
        UnaryOperator<ColumnName> column = name -> new ColumnName(table.apply(name.table()), name.column());
        UnaryOperator<PolymorphicColumn> typed =
                name -> new PolymorphicColumn(column.apply(name.column()), name.typeColumn(), name.value());
        return new TableRequest(
                table.apply(request.table()),
                request.options(),
                request.references().stream().map(column).toList(),
                request.polymorphic().stream().map(typed).toList(),
                request.audits().stream()
                        .map(name -> schema.find(name)
                                .map(Table::sql)
                                .or(() -> ColumnName.tryParse(name).map(column).map(ColumnName::toString))
                                .orElse(name))
                        .toList(),
                request.unrelated().stream().map(column).toList(),
                request.unrelatedTypes().stream().map(typed).toList(),
                request.form());
    }

    private static <T> void put(
            Map<String, String> fields, String list, List<T> items, Function<T, List<String>> spelling) {
        for (int item = 0; item < items.size(); item++) {
            List<String> parts = spelling.apply(items.get(item));
            for (int part = 0; part < parts.size(); part++) {
                fields.put(list + "." + item + "." + part, parts.get(part));
            }
        }
    }

    private static <T> List<T> get(StoredFields fields, String list, Function<List<String>, T> reader, List<T> given) {
        Stream<T> stored = Stream.iterate(0, item -> item + 1)
                .map(item -> IntStream.range(0, 4)
                        .mapToObj(part -> fields.find(list + "." + item + "." + part))
                        .flatMap(Optional::stream)
                        .toList())
                .takeWhile(parts -> !parts.isEmpty())
                .map(reader);
        return Stream.concat(stored, given.stream()).distinct().toList();
    }

    private static List<String> parts(PolymorphicColumn typed) {
        return List.of(typed.column().table(), typed.column().column(), typed.typeColumn(), typed.value());
    }

    private static ColumnName column(List<String> parts) {
        return new ColumnName(parts.get(0), parts.get(1));
    }

    private static PolymorphicColumn typed(List<String> parts) {
        return new PolymorphicColumn(column(parts), parts.get(2), parts.get(3));
    }
}
