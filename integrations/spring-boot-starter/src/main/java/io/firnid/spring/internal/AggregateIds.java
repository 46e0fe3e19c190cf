package io.firnid.spring.internal;

import io.firnid.ConfigurationException;
import io.firnid.PublicId;
import io.firnid.Snowflake;
import io.firnid.hibernate.GeneratedPublicId;
import io.firnid.hibernate.SnowflakeId;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.CollectionFactory;
import org.springframework.data.jdbc.core.convert.DataAccessStrategy;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;
import org.springframework.util.ClassUtils;

/**
 * Fills the empty keys and public IDs of a Spring Data JDBC aggregate, children included, and puts back the public IDs
 * that are stored. Spring Data has already chosen between insert and update by then. Records are copied, so each step
 * returns the object to go on with.
 */
final class AggregateIds implements BeforeConvertCallback<Object> {
    private final ObjectProvider<Snowflake> snowflake;
    private final ObjectProvider<RelationalMappingContext> mappings;
    private final ObjectProvider<DataAccessStrategy> databases;

    AggregateIds(
            ObjectProvider<Snowflake> snowflake,
            ObjectProvider<RelationalMappingContext> mappings,
            ObjectProvider<DataAccessStrategy> databases) {
        this.snowflake = snowflake;
        this.mappings = mappings;
        this.databases = databases;
    }

    @Override
    public Object onBeforeConvert(Object aggregate) {
        return new AggregateFiller(aggregate).fill(aggregate, true);
    }

    private static void requireType(RelationalPersistentProperty property, Class<?> type, String annotation) {
        if (ClassUtils.resolvePrimitiveIfNecessary(property.getType()) != type) {
            throw new ConfigurationException(property.getOwner().getName() + "." + property.getName() + " is of type "
                    + property.getType().getSimpleName() + ". With Spring Data JDBC, " + annotation + " needs a "
                    + type.getSimpleName() + ".");
        }
    }

    private final class AggregateFiller {
        private final RelationalMappingContext context = mappings.getObject();
        private final StoredPublicIds stored;
        private int filled;

        AggregateFiller(Object aggregate) {
            stored = new StoredPublicIds(context, databases, aggregate);
        }

        Object fill(Object object, boolean root) {
            RelationalPersistentEntity<?> entity = context.getRequiredPersistentEntity(object.getClass());
            // A new public ID must not replace one that is stored where it cannot be read.
            boolean inserted = !root || entity.isNew(object) || stored.readable();
            PersistentPropertyAccessor<Object> accessor = entity.getPropertyAccessor(object);
            for (RelationalPersistentProperty property : entity) {
                int before = filled;
                Object value = fill(property, accessor, inserted);
                if (filled != before) {
                    accessor.setProperty(property, value);
                }
            }
            return accessor.getBean();
        }

        private @Nullable Object fill(
                RelationalPersistentProperty property, PersistentPropertyAccessor<Object> accessor, boolean inserted) {
            if (property.isAnnotationPresent(SnowflakeId.class)) {
                requireType(property, Long.class, "@SnowflakeId");
                Object key = accessor.getProperty(property);
                return key == null || key.equals(0L)
                        ? count(snowflake.getObject().nextId())
                        : key;
            }
            if (property.isAnnotationPresent(GeneratedPublicId.class)) {
                boolean uuid = property.getType() == UUID.class;
                if (!uuid) {
                    requireType(property, PublicId.class, "@GeneratedPublicId");
                }
                Object publicId = accessor.getProperty(property);
                Object kept = stored.of(accessor.getBean(), property);
                if (kept != null) {
                    return kept.equals(publicId) ? publicId : count(kept);
                }
                return publicId == null && inserted
                        ? count(uuid ? PublicId.random().uuid() : PublicId.random())
                        : publicId;
            }
            return property.isEntity() && !property.isEmbedded() ? children(accessor.getProperty(property)) : null;
        }

        private @Nullable Object children(@Nullable Object value) {
            if (value instanceof Map<?, ?> map) {
                Map<Object, Object> copy = CollectionFactory.createApproximateMap(map, map.size());
                map.forEach((key, child) -> copy.put(key, fill(child, false)));
                return copy;
            }
            if (value instanceof Collection<?> collection) {
                Collection<Object> copy = CollectionFactory.createApproximateCollection(collection, collection.size());
                collection.forEach(child -> copy.add(fill(child, false)));
                return copy;
            }
            if (value instanceof Object[] array) {
                Object[] copy = array.clone();
                Arrays.setAll(copy, i -> fill(array[i], false));
                return copy;
            }
            return value == null ? null : fill(value, false);
        }

        private Object count(Object value) {
            filled++;
            return value;
        }
    }
}
