package io.firnid.hibernate.internal;

import io.firnid.hibernate.internal.MappedReferences.ReferenceKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hibernate.boot.Metadata;
import org.hibernate.mapping.Collection;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.IndexedCollection;
import org.hibernate.mapping.Join;
import org.hibernate.mapping.OneToMany;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Table;

/**
 * Finds what Envers copies into its tables, without using Envers. It maps each of them as an entity with no class,
 * whose columns have the names of the originals.
 */
final class AuditTables {
    private static final String SETTING = "org.hibernate.envers.";

    interface Copies {
        void accept(MappedColumn copy, MappedColumn original, ReferenceKind kind);
    }

    private final Metadata metadata;
    private final String keyAttribute;
    private final Map<String, PersistentClass> originals = new HashMap<>();

    AuditTables(Metadata metadata, Map<String, Object> settings) {
        this.metadata = metadata;
        keyAttribute = String.valueOf(settings.getOrDefault(SETTING + "original_id_prop_name", "originalId"));
        Object prefix = settings.getOrDefault(SETTING + "audit_table_prefix", "");
        Object suffix = settings.getOrDefault(SETTING + "audit_table_suffix", "_AUD");
        metadata.getEntityBindings().forEach(entity -> originals.put(prefix + entity.getEntityName() + suffix, entity));
    }

    boolean isAuditEntity(PersistentClass entity) {
        return entity.getClassName() == null
                && entity.hasIdentifierProperty()
                && entity.getIdentifierProperty().getName().equals(keyAttribute);
    }

    /** Passes each column of an audit table, and the column that it copies. */
    void forEachCopy(Copies action) {
        for (PersistentClass audit : metadata.getEntityBindings()) {
            if (!isAuditEntity(audit)) {
                continue;
            }
            PersistentClass original = originals.get(audit.getEntityName());
            List<MappedColumn> sources = original != null ? columnsOf(original) : collectionsIn(audit.getTable());
            for (MappedColumn copy : columnsOf(audit)) {
                sources.stream()
                        .filter(source -> source.column().equals(copy.column()))
                        .filter(source -> original == null || isMain(source, original) == isMain(copy, audit))
                        .forEach(source -> action.accept(
                                copy,
                                source,
                                original != null ? ReferenceKind.AUDIT_OF_COLUMN : ReferenceKind.AUDIT_OF_REFERENCE));
            }
        }
    }

    private static boolean isMain(MappedColumn column, PersistentClass entity) {
        return column.table().equals(entity.getTable());
    }

    private static List<MappedColumn> columnsOf(PersistentClass entity) {
        return Stream.concat(
                        Stream.of(entity.getTable()), entity.getJoins().stream().map(Join::getTable))
                .flatMap(table -> table.getColumns().stream().map(column -> new MappedColumn(table, column)))
                .toList();
    }

    /** A collection's audit table may have any name, so it is known by having all the columns of the collection. */
    private List<MappedColumn> collectionsIn(Table audit) {
        List<MappedColumn> sources = new ArrayList<>();
        for (Collection collection : metadata.getCollectionBindings()) {
            List<Column> columns = new ArrayList<>(collection.getKey().getColumns());
            columns.addAll(
                    collection.getElement() instanceof OneToMany many
                            ? many.getAssociatedClass().getKey().getColumns()
                            : collection.getElement().getColumns());
            if (!collection.isInverse() && columns.stream().allMatch(audit::containsColumn)) {
                if (collection instanceof IndexedCollection indexed) {
                    columns.addAll(indexed.getIndex().getColumns());
                }
                columns.forEach(column -> sources.add(new MappedColumn(collection.getCollectionTable(), column)));
            }
        }
        return sources;
    }
}
