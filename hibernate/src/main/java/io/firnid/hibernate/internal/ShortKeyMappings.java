package io.firnid.hibernate.internal;

import io.firnid.hibernate.GeneratedShortKey;
import io.firnid.jdbc.ShortKeys;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.hibernate.boot.Metadata;
import org.hibernate.mapping.PersistentClass;

/** Finds the spaces of short keys that a factory's entities use. */
final class ShortKeyMappings {
    private ShortKeyMappings() {}

    /** Empty unless an entity has a short key. */
    static Optional<LazyResource.ResourceOpener<ShortKeys>> opener(Metadata metadata, FactoryConnections connections) {
        List<GeneratedShortKey> uses = metadata.getEntityBindings().stream()
                .flatMap(ShortKeyMappings::uses)
                .toList();
        return uses.isEmpty() ? Optional.empty() : Optional.of(session -> open(uses, connections));
    }

    private static ShortKeys open(List<GeneratedShortKey> uses, FactoryConnections connections) {
        ShortKeys keys = ShortKeys.open(connections.forLeases());
        try {
            uses.forEach(use -> keys.space(use.space(), use.length()));
            return keys;
        } catch (RuntimeException e) {
            keys.close();
            throw e;
        }
    }

    private static Stream<GeneratedShortKey> uses(PersistentClass entity) {
        return Stream.concat(Stream.ofNullable(entity.getIdentifierProperty()), entity.getPropertyClosure().stream())
                .flatMap(property ->
                        AttributeMembers.annotation(
                                entity.getMappedClass(), property.getName(), GeneratedShortKey.class)
                                .stream());
    }
}
