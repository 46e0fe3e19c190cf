package io.firnid.hibernate.internal;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.hibernate.boot.Metadata;
import org.hibernate.mapping.Any;
import org.hibernate.mapping.BasicValue;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.IndexedCollection;
import org.hibernate.mapping.Join;
import org.hibernate.mapping.JoinedSubclass;
import org.hibernate.mapping.OneToOne;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Table;
import org.hibernate.mapping.ToOne;
import org.hibernate.mapping.UnionSubclass;
import org.hibernate.mapping.Value;
import org.jspecify.annotations.Nullable;

/** Which columns hold the values of which others, according to the mapping. The database may have no constraint for it. */
final class MappedReferences {
    /** How a column comes to hold another's values. */
    enum ReferenceKind {
        ASSOCIATION,
        /** An {@code @Any}, which holds the keys of several tables. */
        POLYMORPHIC,
        /** A {@code Long} attribute that is named after an entity's key, as {@code shopId} is. */
        NAMED,
        /** The same column, in the audit table of its table. */
        AUDIT_OF_COLUMN,
        /** In an audit table, the copy of a column that holds the values. */
        AUDIT_OF_REFERENCE
    }

    private final Metadata metadata;
    private final Map<MappedColumn, Map<MappedColumn, ReferenceKind>> direct = new HashMap<>();
    private final Map<String, PersistentClass> byKeyName = new HashMap<>();

    MappedReferences(Metadata metadata, AuditTables audits) {
        this.metadata = metadata;
        List<PersistentClass> entities = metadata.getEntityBindings().stream()
                .filter(entity -> !audits.isAuditEntity(entity))
                .toList();
        entities.forEach(this::nameKey);
        entities.forEach(this::readEntity);
        metadata.getCollectionBindings().forEach(this::readCollection);
        audits.forEachCopy(this::add);
    }

    /** Every column that holds this one's values, directly or by way of others. */
    Map<MappedColumn, ReferenceKind> holdersOf(MappedColumn origin) {
        Map<MappedColumn, ReferenceKind> holders = new LinkedHashMap<>();
        List<MappedColumn> reached = new ArrayList<>(List.of(origin));
        for (int i = 0; i < reached.size(); i++) {
            MappedColumn source = reached.get(i);
            direct.getOrDefault(source, Map.of()).forEach((holder, kind) -> {
                if (!holder.equals(origin) && !holders.containsKey(holder)) {
                    ReferenceKind before = holders.get(source);
                    holders.put(holder, before == null ? kind : byWayOf(before, kind));
                    reached.add(holder);
                }
            });
        }
        return holders;
    }

    private static ReferenceKind byWayOf(ReferenceKind first, ReferenceKind second) {
        if (first == ReferenceKind.POLYMORPHIC) {
            return first;
        }
        return second == ReferenceKind.AUDIT_OF_COLUMN ? ReferenceKind.AUDIT_OF_REFERENCE : second;
    }

    private void nameKey(PersistentClass entity) {
        List<Column> key = entity.getKey().getColumns();
        if (key.size() == 1 && !entity.isInherited() && entity.getJpaEntityName() != null) {
            String column = normalized(key.get(0).getName());
            for (String owner :
                    List.of(normalized(entity.getTable().getName()), normalized(entity.getJpaEntityName()))) {
                byKeyName.put(column.startsWith(owner) ? column : owner + column, entity);
            }
        }
    }

    private static String normalized(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }

    private void readEntity(PersistentClass entity) {
        if (entity instanceof JoinedSubclass) {
            link(
                    entity.getTable(),
                    entity.getKey().getColumns(),
                    entity.getSuperclass(),
                    null,
                    ReferenceKind.ASSOCIATION);
        }
        for (Join join : entity.getJoins()) {
            link(join.getTable(), join.getKey().getColumns(), entity, null, ReferenceKind.ASSOCIATION);
        }
        boolean ownCopy = entity instanceof UnionSubclass;
        List<Value> values = new ArrayList<>();
        if (entity.getIdentifier() instanceof Component && (ownCopy || !entity.isInherited())) {
            values.add(entity.getIdentifier());
        }
        (ownCopy ? entity.getPropertyClosure() : entity.getProperties())
                .forEach(property -> values.add(property.getValue()));
        values.forEach(value -> readValue(ownCopy ? entity.getTable() : value.getTable(), value));
    }

    private void readCollection(org.hibernate.mapping.Collection collection) {
        Table table = collection.getCollectionTable();
        link(
                table,
                collection.getKey().getColumns(),
                collection.getOwner(),
                collection.getReferencedPropertyName(),
                ReferenceKind.ASSOCIATION);
        readValue(table, collection.getElement());
        if (collection instanceof IndexedCollection indexed) {
            readValue(table, indexed.getIndex());
        }
    }

    private void readValue(Table table, Value value) {
        if (value instanceof Component component) {
            component.getProperties().forEach(part -> readValue(table, part.getValue()));
        } else if (value instanceof ToOne to && !(to instanceof OneToOne inverse && !inverse.isConstrained())) {
            PersistentClass target = metadata.getEntityBinding(to.getReferencedEntityName());
            link(table, to.getConstraintColumns(), target, to.getReferencedPropertyName(), ReferenceKind.ASSOCIATION);
        } else if (value instanceof Any any && any.getMetaValues() != null && any.getKeyDescriptor() != null) {
            for (String target : any.getMetaValues().values()) {
                link(
                        table,
                        any.getKeyDescriptor().getColumns(),
                        metadata.getEntityBinding(target),
                        null,
                        ReferenceKind.POLYMORPHIC);
            }
        } else if (value instanceof BasicValue && value.getType().getReturnedClass() == Long.class) {
            for (Column column : value.getColumns()) {
                link(table, List.of(column), byKeyName.get(normalized(column.getName())), null, ReferenceKind.NAMED);
            }
        }
    }

    /** The columns hold, one for one, those of the target's key or of the named attribute. */
    private void link(
            Table table,
            List<Column> columns,
            @Nullable PersistentClass target,
            @Nullable String attribute,
            ReferenceKind kind) {
        if (target == null) {
            return;
        }
        Value value = attribute == null
                ? target.getKey()
                : target.getReferencedProperty(attribute).getValue();
        List<Column> held = value.getColumns();
        for (Table place : tablesOf(target, value)) {
            for (int i = 0; i < Math.min(columns.size(), held.size()); i++) {
                add(new MappedColumn(table, columns.get(i)), new MappedColumn(place, held.get(i)), kind);
            }
        }
    }

    /** With a table for each class, a reference may lead to any of them. */
    private static Collection<Table> tablesOf(PersistentClass entity, Value value) {
        Set<Table> tables = new LinkedHashSet<>();
        tables.add(entity instanceof UnionSubclass ? entity.getTable() : value.getTable());
        entity.getSubclasses().stream()
                .filter(UnionSubclass.class::isInstance)
                .forEach(subclass -> tables.add(subclass.getTable()));
        return tables;
    }

    private void add(MappedColumn holder, MappedColumn held, ReferenceKind kind) {
        direct.computeIfAbsent(held, unused -> new LinkedHashMap<>())
                .merge(holder, kind, (one, other) -> one == ReferenceKind.NAMED ? other : one);
    }
}
