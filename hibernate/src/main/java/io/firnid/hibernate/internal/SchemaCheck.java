package io.firnid.hibernate.internal;

import io.firnid.ConfigurationException;
import io.firnid.hibernate.internal.RequiredColumn.ColumnRole;
import io.firnid.hibernate.internal.RequiredColumn.Name;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.hibernate.boot.Metadata;
import org.hibernate.dialect.Dialect;
import org.hibernate.dialect.PostgreSQLDialect;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.service.ServiceRegistry;

/** Holds PostgreSQL's tables against what a factory's mapping stores in them, in one query. Immutable. */
public final class SchemaCheck {
    private static final System.Logger LOG = System.getLogger(SchemaCheck.class.getName());

    private final List<RequiredColumn> requirements;

    private SchemaCheck(List<RequiredColumn> requirements) {
        this.requirements = requirements;
    }

    /** Reads the mapping alone, and keeps nothing of Hibernate's boot model. Other databases get no check. */
    static SchemaCheck of(
            Metadata metadata,
            SessionFactoryImplementor factory,
            List<MappedColumn> keys,
            PublicIdAttributes publicIds) {
        Map<MappedColumn, ColumnRole> origins = new LinkedHashMap<>(publicIds.columns());
        keys.forEach(key -> origins.put(key, ColumnRole.KEY));
        Dialect dialect = factory.getJdbcServices().getDialect();
        if (origins.isEmpty() || !(dialect instanceof PostgreSQLDialect)) {
            return new SchemaCheck(List.of());
        }
        Function<MappedColumn, Name> name = mapped -> new Name(
                factory.getSqlStringGenerationContext().format(mapped.table().getQualifiedTableName()),
                mapped.column().getQuotedName(dialect));
        ServiceRegistry services = factory.getServiceRegistry();
        Map<String, Object> settings =
                services.requireService(ConfigurationService.class).getSettings();
        MappedReferences references = new MappedReferences(metadata, new AuditTables(metadata, settings));
        List<RequiredColumn> requirements = new ArrayList<>();
        origins.forEach((mapped, role) -> {
            Name origin = name.apply(mapped);
            requirements.add(new RequiredColumn(origin, role, origin, null));
            references.holdersOf(mapped).forEach((holder, via) -> {
                if (holder.table().isPhysicalTable()
                        && (role == ColumnRole.KEY || via == MappedReferences.ReferenceKind.AUDIT_OF_COLUMN)) {
                    requirements.add(new RequiredColumn(name.apply(holder), role, origin, via));
                }
            });
        });
        return new SchemaCheck(List.copyOf(requirements));
    }

    /** The check that a running factory made when it started. */
    public static SchemaCheck of(SessionFactoryImplementor factory) {
        return FirnidServices.require(factory.getServiceRegistry(), FactoryIds.class)
                .schemaCheck();
    }

    /** A table that does not exist passes, since it may yet be made, or may be in the tenants' schemas alone. */
    void atStart(FactoryConnections connections) {
        if (requirements.isEmpty()) {
            return;
        }
        try (Connection connection = connections.borrowed().getConnection()) {
            run(connection, "The tables", false);
        } catch (SQLException e) {
            LOG.log(Level.WARNING, "Key and public ID columns were not checked: " + e.getMessage());
        }
    }

    /** Every table must exist where this connection leads. */
    public void forTenant(Connection connection, Object tenant) throws SQLException {
        if (!requirements.isEmpty()) {
            run(connection, "The tables of the tenant " + tenant, true);
        }
    }

    private void run(Connection connection, String subject, boolean tablesMustExist) throws SQLException {
        List<Name> names =
                requirements.stream().map(RequiredColumn::column).distinct().toList();
        SchemaReport report = new SchemaReport(requirements, StoredColumn.read(connection, names), tablesMustExist);
        report.warnings().forEach(warning -> LOG.log(Level.WARNING, warning));
        if (report.refuses()) {
            throw new ConfigurationException(subject + " cannot store what the entities hold:\n" + report.text());
        }
    }
}
