package io.firnid.hibernate.internal;

import io.firnid.hibernate.GeneratedShortKey;
import java.lang.reflect.Member;
import java.util.EnumSet;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.GeneratorCreationContext;
import org.jspecify.annotations.Nullable;

/** Makes a short key for an identifier, or for another attribute that a stateless session is about to insert. */
public final class ShortKeyGenerator implements BeforeExecutionGenerator, AnnotationBasedGenerator<GeneratedShortKey> {
    private String space = "";
    private int length;

    @Override
    public void initialize(GeneratedShortKey annotation, Member member, GeneratorCreationContext context) {
        ServiceFiles.requireAll();
        AttributeMembers.requireType(annotation, member, String.class);
        space = annotation.space();
        length = annotation.length();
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
        return currentValue != null ? currentValue : FactoryIds.of(session).nextShortKey(space, length);
    }
}
