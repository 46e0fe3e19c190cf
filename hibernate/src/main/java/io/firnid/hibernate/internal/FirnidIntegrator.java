package io.firnid.hibernate.internal;

import java.util.List;
import java.util.Map;
import org.hibernate.SessionFactory;
import org.hibernate.SessionFactoryObserver;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;

/** Checks a factory's mappings and tables, opens its sources of keys, and closes those with the factory. */
public final class FirnidIntegrator implements Integrator {
    private static final String METADATA_ACCESS = "hibernate.boot.allow_jdbc_metadata_access";

    @Override
    public void integrate(Metadata metadata, BootstrapContext bootstrap, SessionFactoryImplementor factory) {
        ServiceFiles.requireAll();
        ServiceRegistry services = factory.getServiceRegistry();
        Map<String, Object> settings =
                services.requireService(ConfigurationService.class).getSettings();
        FactoryConnections connections = new FactoryConnections(settings, factory);
        FactoryIds ids = FirnidServices.require(services, FactoryIds.class);

        List<MappedColumn> keys = KeyMappings.read(metadata, FirnidServices.require(services, ServedEntities.class));
        PublicIdAttributes publicIds = new PublicIdAttributes(metadata.getEntityBindings());
        SchemaCheck check = SchemaCheck.of(metadata, factory, keys, publicIds);
        ids.use(publicIds, check);
        if (!publicIds.columns().isEmpty()) {
            PublicIdListeners.register(ids, services.requireService(EventListenerRegistry.class));
        }
        if (!keys.isEmpty()) {
            FactorySettings ours = FactorySettings.of(settings);
            ids.source.openWith(session -> IdSource.open(ours, connections, session));
        }
        ShortKeyMappings.opener(metadata, connections).ifPresent(ids.shortKeys::openWith);

        // That is how build tools start Hibernate: there may be no database, and there will be no insert.
        if (!isSet(settings, METADATA_ACCESS, "false") && !isSet(settings, METADATA_ACCESS, "disallow")) {
            useDatabase(connections, check, ids);
        }
    }

    private static void useDatabase(FactoryConnections connections, SchemaCheck check, FactoryIds ids) {
        if (isSet(connections.settings(), "hibernate.hbm2ddl.auto", "validate")) {
            check.atStart(connections); // Ahead of Hibernate's own validation, which would name no remedy.
        } else {
            connections.factory().addObserver(new SessionFactoryObserver() {
                @Override
                public void sessionFactoryCreated(SessionFactory created) {
                    check.atStart(connections); // After Hibernate has created or updated the tables.
                }
            });
        }
        try {
            ids.source.openEarly();
            ids.shortKeys.openEarly();
        } catch (RuntimeException e) {
            ids.close(); // Hibernate does not disintegrate an integrator that threw.
            throw e;
        }
    }

    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {
        FirnidServices.require(services, FactoryIds.class).close();
    }

    private static boolean isSet(Map<String, Object> settings, String key, String value) {
        return value.equalsIgnoreCase(String.valueOf(settings.get(key)).strip());
    }
}
