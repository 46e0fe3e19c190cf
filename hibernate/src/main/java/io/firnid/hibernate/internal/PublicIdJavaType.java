package io.firnid.hibernate.internal;

import io.firnid.PublicId;
import java.util.UUID;
import org.hibernate.boot.model.TypeContributions;
import org.hibernate.dialect.Dialect;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.java.AbstractClassJavaType;
import org.hibernate.type.descriptor.java.UUIDJavaType;
import org.hibernate.type.descriptor.jdbc.JdbcType;
import org.hibernate.type.descriptor.jdbc.JdbcTypeIndicators;
import org.jspecify.annotations.Nullable;

/** Stores a {@link PublicId} exactly as Hibernate would store its {@link UUID}. */
final class PublicIdJavaType extends AbstractClassJavaType<PublicId> {
    private PublicIdJavaType() {
        super(PublicId.class);
    }

    static void contributeTo(TypeContributions types) {
        types.contributeJavaType(new PublicIdJavaType());
    }

    @Override
    public JdbcType getRecommendedJdbcType(JdbcTypeIndicators context) {
        return UUIDJavaType.INSTANCE.getRecommendedJdbcType(context);
    }

    @Override
    public long getDefaultSqlLength(Dialect dialect, JdbcType jdbcType) {
        return UUIDJavaType.INSTANCE.getDefaultSqlLength(dialect, jdbcType);
    }

    @Override
    public PublicId fromString(CharSequence text) {
        return PublicId.parse(text);
    }

    @Override
    public <X> @Nullable X unwrap(@Nullable PublicId value, Class<X> type, WrapperOptions options) {
        if (value == null || type == PublicId.class) {
            return type.cast(value);
        }
        return UUIDJavaType.INSTANCE.unwrap(value.uuid(), type, options);
    }

    @Override
    public <X> @Nullable PublicId wrap(@Nullable X value, WrapperOptions options) {
        if (value == null || value instanceof PublicId) {
            return (PublicId) value;
        }
        return PublicId.of(UUIDJavaType.INSTANCE.wrap(value, options));
    }
}
