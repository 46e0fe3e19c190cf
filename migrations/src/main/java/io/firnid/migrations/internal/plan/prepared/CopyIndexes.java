package io.firnid.migrations.internal.plan.prepared;

import static io.firnid.jdbc.internal.Sql.literal;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.firnid.migrations.internal.model.HelperObjects;
import io.firnid.migrations.internal.plan.Ddl;
import io.firnid.migrations.internal.plan.PlanStep;
import io.firnid.migrations.internal.schema.Index;
import io.firnid.migrations.internal.sql.SqlText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The indexes of the copies that store rows. The name of each holds a hash of its definition, so one that is out of date is not wanted. */
final class CopyIndexes {
    /** Those of the tables and those that the run adds, under the names that they get. */
    final List<Index> all;

    /** By the OID of each that is built beforehand, its name until the swap. */
    final Map<Long, String> names = new HashMap<>();

    private record CopyIndex(String name, String label, String create, boolean forDrain) {}

    private final HelperObjects helpers;
    private final Map<TableCopy, List<CopyIndex>> wanted = new HashMap<>();

    CopyIndexes(HelperObjects helpers, List<TableCopy> copies, List<Index> all) {
        this.helpers = helpers;
        this.all = all;
        Map<Long, List<Index>> byTable = all.stream().collect(groupingBy(Index::table));
        for (TableCopy copy : copies.stream().filter(TableCopy::storesRows).toList()) {
            for (TableCopy.CopyColumn field : copy.hidden.stream()
                    .filter(each ->
                            !List.of(TableCopy.SOURCE_TABLE, TableCopy.OLD_KEY).contains(each.name()))
                    .toList()) {
                boolean source = field.name().equals(TableCopy.SOURCE);
                want(
                        copy,
                        field.name(),
                        true,
                        source && !copy.isRouted(),
                        "USING " + (field.type().startsWith("text[]") ? "gin" : "btree") + " (" + field.sql() + ")");
            }
            for (Index index : byTable.getOrDefault(copy.table.oid(), List.of())) {
                names.put(
                        index.oid(),
                        index.exclusion()
                                ? exclusion(copy, index)
                                : want(
                                        copy,
                                        index.name(),
                                        false,
                                        index.unique(),
                                        index.withDefinition(helpers.restated(index.definition()))
                                                .body()));
            }
        }
    }

    /** Drops those that are out of date, which could refuse the table's rows. */
    List<String> drop(CopyTree tree, TableCopy copy) {
        Set<String> current = of(copy).stream().map(CopyIndex::name).collect(toSet());
        return existing(tree, copy).stream()
                .filter(index -> !current.contains(index.name()))
                .map(new Ddl(helpers.schema())::drop)
                .toList();
    }

    /** Builds those that are missing: the ones that a drain needs, or the table's own. Nobody else uses the copy, so none needs CONCURRENTLY. */
    List<PlanStep> build(CopyTree tree, TableCopy copy, boolean forDrain) {
        Set<String> built = existing(tree, copy).stream().map(Index::name).collect(toSet());
        return of(copy).stream()
                .filter(index -> index.forDrain() == forDrain && !built.contains(index.name()))
                .<PlanStep>map(index -> new PlanStep.Bulk(
                        "Build the index " + index.label() + " of " + copy.table,
                        List.of(index.create()),
                        copy.isLarge()))
                .toList();
    }

    private String want(TableCopy copy, String label, boolean forDrain, boolean unique, String body) {
        String name = name(copy, unique + body);
        of(copy).add(new CopyIndex(
                name,
                label,
                "CREATE " + (unique ? "UNIQUE " : "") + "INDEX " + name + " ON " + copy.sql() + " " + body,
                forDrain));
        return name;
    }

    private String exclusion(TableCopy copy, Index index) {
        String definition = helpers.restated(String.valueOf(index.constraint()));
        String name = name(copy, definition);
        String tablespace =
                "SET LOCAL default_tablespace = " + literal(requireNonNullElse(index.tablespace(), "")) + ";\n";
        of(copy).add(new CopyIndex(
                name, index.name(), tablespace + copy.alter("ADD CONSTRAINT " + name + " " + definition), false));
        return name;
    }

    private String name(TableCopy copy, String definition) {
        Set<String> taken = of(copy).stream().map(CopyIndex::name).collect(toSet());
        return IntStream.iterate(0, repeat -> repeat + 1)
                .mapToObj(repeat -> "firnid_%d_%08x_%s"
                        .formatted(
                                copy.table.oid(),
                                SqlText.hash(definition, String.valueOf(repeat)),
                                helpers.state().nameSuffix()))
                .filter(name -> !taken.contains(name))
                .findFirst()
                .orElseThrow();
    }

    private List<CopyIndex> of(TableCopy copy) {
        return wanted.computeIfAbsent(copy, absent -> new ArrayList<>());
    }

    private List<Index> existing(CopyTree tree, TableCopy copy) {
        return tree.kept(copy).map(helpers.schema()::indexes).orElse(List.of());
    }
}
