package io.firnid.hibernate.internal;

import io.firnid.hibernate.GeneratedPublicId;
import java.lang.reflect.Member;
import java.util.EnumSet;
import java.util.UUID;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.GeneratorCreationContext;
import org.jspecify.annotations.Nullable;

/** Runs just before the insert. A session has set the value long before; a stateless session gets it here. */
public final class PublicIdGenerator implements BeforeExecutionGenerator, AnnotationBasedGenerator<GeneratedPublicId> {
    private Class<?> type = UUID.class;

    @Override
    public void initialize(GeneratedPublicId annotation, Member member, GeneratorCreationContext context) {
        type = AttributeMembers.type(member);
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
        return currentValue != null ? currentValue : PublicIdAttributes.random(type);
    }
}
