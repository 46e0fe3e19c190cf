package io.firnid.spring;

import io.firnid.PublicId;
import java.util.Optional;
import org.springframework.data.rest.core.annotation.RestResource;
import org.springframework.transaction.annotation.Transactional;

/**
 * Lookups by public ID, for a Spring Data repository to extend beside its usual interface. The entity needs the attribute
 * {@code PublicId publicId}.
 *
 * <p>It also makes the public ID the entity's name on the web. A Spring MVC controller can take the entity as a path
 * variable, and Spring Data REST builds its links from the public ID. Neither accepts the key any more. Both call
 * {@link #findByPublicId}, and answer 404 alike if the text is malformed, no row has the ID, or Spring Security denies
 * that call.
 *
 * @param <T> the entity
 */
public interface PublicIdRepository<T> {
    /** The entity with this public ID. Override it to add a check of who may see the entity. */
    @RestResource(exported = false)
    Optional<T> findByPublicId(PublicId publicId);

    /** Whether a row has this public ID. A check on {@link #findByPublicId} does not apply. */
    @RestResource(exported = false)
    boolean existsByPublicId(PublicId publicId);

    /** Deletes the entity with this public ID, and returns 1, or 0 if there is none. A check on {@link #findByPublicId} does not apply. */
    @Transactional
    @RestResource(exported = false)
    long deleteByPublicId(PublicId publicId);
}
