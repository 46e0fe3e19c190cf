package io.firnid.hibernate.internal;

import io.firnid.ConfigurationException;
import io.firnid.hibernate.SnowflakeId;
import io.firnid.internal.SettingKeys;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.MapsId;
import jakarta.persistence.SequenceGenerator;
import jakarta.persistence.TableGenerator;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.hibernate.annotations.GenericGenerator;
import org.hibernate.boot.Metadata;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.jspecify.annotations.Nullable;

/**
 * Holds what the entities ask for against what Hibernate gave them. Hibernate answers a generator name that it cannot
 * resolve with a sequence, and says nothing.
 */
final class KeyMappings {
    private final ServedEntities served;
    private final Set<MappedColumn> columns = new LinkedHashSet<>();
    private final Set<String> problems = new TreeSet<>();

    private KeyMappings(ServedEntities served) {
        this.served = served;
    }

    /** The columns that get Snowflake keys. Refuses, all at once, the mappings that would not get what they ask for. */
    static List<MappedColumn> read(Metadata metadata, ServedEntities served) {
        KeyMappings mappings = new KeyMappings(served);
        metadata.getEntityBindings().forEach(mappings::read);
        if (!mappings.problems.isEmpty()) {
            throw new ConfigurationException(String.join("\n", mappings.problems));
        }
        return new ArrayList<>(mappings.columns);
    }

    private void read(PersistentClass entity) {
        PersistentClass root = entity.getRootClass();
        if (root.getIdentifier() instanceof Component composite) {
            boolean embedded = root.hasIdentifierProperty() && composite.getComponentClassName() != null;
            for (Property part : composite.getProperties()) {
                readKey(entity, embedded ? composite.getComponentClass() : root.getMappedClass(), part, false);
            }
        } else if (root.hasIdentifierProperty()) {
            readKey(entity, root.getMappedClass(), root.getIdentifierProperty(), true);
        }
        for (Property property : entity.getProperties()) {
            if (AttributeMembers.annotation(entity.getMappedClass(), property.getName(), SnowflakeId.class)
                    .isPresent()) {
                problems.add(entity.getEntityName() + "." + property.getName()
                        + " has @SnowflakeId but is not the identifier. Add @Id.");
            }
        }
    }

    private void readKey(PersistentClass entity, @Nullable Class<?> owner, Property key, boolean wholeKey) {
        String where = entity.getRootClass().getEntityName() + "." + key.getName();
        String generator = AttributeMembers.annotation(owner, key.getName(), GeneratedValue.class)
                .map(GeneratedValue::generator)
                .orElse("");
        boolean asked = generator.equals(SnowflakeGenerator.NAME)
                || AttributeMembers.annotation(owner, key.getName(), SnowflakeId.class)
                        .isPresent();
        boolean given = served.contains(entity.getRootClass().getEntityName());

        if (given && (asked || wholeKey)) {
            Class<?> type = key.getType().getReturnedClass();
            if (type != Long.class && type != long.class) {
                problems.add(where + " is of type " + type.getSimpleName()
                        + ", but a Snowflake key has 64 bits. Make it a Long.");
            }
            columns.addAll(MappedColumn.of(entity, key.getValue()));
        } else if (asked && !takesKeyFromAssociation(entity.getRootClass())) {
            problems.add(where + " asks for the generator \"snowflake\", but Hibernate gave it another. Leave out "
                    + "@GeneratedValue's strategy and rename any other generator called \"snowflake\" or left "
                    + "unnamed, or write @SnowflakeId instead.");
        } else if (!asked && isMisspelling(generator) && !isDeclared(generator, owner, key)) {
            problems.add(where + " asks for the generator \"" + generator + "\". Write \"snowflake\" exactly, or "
                    + "declare a generator of that name on the entity.");
        }
    }

    /** {@code @MapsId} rightly overrides a generator that the entity inherits. */
    private static boolean takesKeyFromAssociation(PersistentClass root) {
        return root.getProperties().stream()
                .anyMatch(
                        property -> AttributeMembers.annotation(root.getMappedClass(), property.getName(), MapsId.class)
                                .isPresent());
    }

    private static boolean isMisspelling(String generator) {
        return SettingKeys.distance(generator.strip().toLowerCase(Locale.ROOT), SnowflakeGenerator.NAME) <= 2;
    }

    private static boolean isDeclared(String generator, @Nullable Class<?> owner, Property key) {
        List<AnnotatedElement> places = new ArrayList<>(AttributeMembers.of(owner, key.getName()));
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            places.add(type);
            places.add(type.getPackage());
        }
        return places.stream().flatMap(KeyMappings::generatorsDeclaredOn).anyMatch(generator::equals);
    }

    private static Stream<String> generatorsDeclaredOn(AnnotatedElement place) {
        return Stream.of(
                        Stream.of(place.getAnnotationsByType(SequenceGenerator.class))
                                .map(SequenceGenerator::name),
                        Stream.of(place.getAnnotationsByType(TableGenerator.class))
                                .map(TableGenerator::name),
                        Stream.of(place.getAnnotationsByType(GenericGenerator.class))
                                .map(GenericGenerator::name))
                .flatMap(names -> names);
    }
}
