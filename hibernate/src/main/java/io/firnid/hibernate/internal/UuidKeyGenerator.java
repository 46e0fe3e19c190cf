package io.firnid.hibernate.internal;

import io.firnid.hibernate.UlidId;
import io.firnid.uuid.Ulids;
import io.firnid.uuid.UuidV7;
import java.lang.annotation.Annotation;
import java.lang.reflect.Member;
import java.util.EnumSet;
import java.util.UUID;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.GeneratorCreationContext;
import org.jspecify.annotations.Nullable;

/** Makes UUIDv7 and ULID keys. */
public final class UuidKeyGenerator implements BeforeExecutionGenerator, AnnotationBasedGenerator<Annotation> {
    private boolean ulid;

    @Override
    public void initialize(Annotation annotation, Member member, GeneratorCreationContext context) {
        ulid = annotation instanceof UlidId;
        AttributeMembers.requireType(annotation, member, UUID.class);
        next(); // A missing library should stop the start, not the first insert.
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EnumSet.of(EventType.INSERT);
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session,
            @Nullable Object entity,
            @Nullable Object currentValue,
            EventType event) {
        return next();
    }

    private UUID next() {
        return ulid ? Ulids.next() : UuidV7.next();
    }
}
