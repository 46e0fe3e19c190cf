package io.firnid.mybatis;

import io.firnid.PublicId;
import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
import org.apache.ibatis.type.BaseTypeHandler;
import org.apache.ibatis.type.JdbcType;
import org.apache.ibatis.type.MappedTypes;
import org.jspecify.annotations.Nullable;

/** Maps a {@link PublicId} to a {@code uuid} column. The Spring Boot starter registers it. Threads may share it. */
@MappedTypes(PublicId.class)
public final class PublicIdTypeHandler extends BaseTypeHandler<PublicId> {
    /** For MyBatis, which makes one if it is given the class. */
    public PublicIdTypeHandler() {}

    @Override
    public void setNonNullParameter(PreparedStatement statement, int index, PublicId id, @Nullable JdbcType type)
            throws SQLException {
        statement.setObject(index, id.uuid());
    }

    @Override
    public @Nullable PublicId getNullableResult(ResultSet row, String column) throws SQLException {
        return of(row.getObject(column, UUID.class));
    }

    @Override
    public @Nullable PublicId getNullableResult(ResultSet row, int column) throws SQLException {
        return of(row.getObject(column, UUID.class));
    }

    @Override
    public @Nullable PublicId getNullableResult(CallableStatement call, int parameter) throws SQLException {
        // The driver's typed getObject does not serve a call's parameters.
        return of((UUID) call.getObject(parameter));
    }

    private static @Nullable PublicId of(@Nullable UUID uuid) {
        return uuid == null ? null : PublicId.of(uuid);
    }
}
