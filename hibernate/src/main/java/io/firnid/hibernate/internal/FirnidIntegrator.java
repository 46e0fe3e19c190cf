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

/** Checks a factory's mappings and tables, opens its source of keys, and closes that with the factory. */
public final class FirnidIntegrator implements Integrator {
    @Override
    public void integrate(Metadata metadata, BootstrapContext bootstrap, SessionFactoryImplementor factory) {
        ServiceRegistry services = factory.getServiceRegistry();
        Map<String, Object> settings =
                services.requireService(ConfigurationService.class).getSettings();
        FactoryIds ids = FirnidServices.require(services, FactoryIds.class);

        List<MappedColumn> keys = KeyMappings.read(metadata, FirnidServices.require(services, ServedEntities.class));
        PublicIds publicIds = new PublicIds(metadata.getEntityBindings());
        ids.use(publicIds);
        if (!publicIds.columns().isEmpty()) {
            PublicIdListeners.register(publicIds, services.requireService(EventListenerRegistry.class));
        }

        SchemaCheck check = new SchemaCheck(factory, keys, publicIds.columns());
        if (isSet(settings, "false", "hibernate.boot.allow_jdbc_metadata_access")) {
            // The application asked that start-up read no catalog.
        } else if (isSet(settings, "validate", "hibernate.hbm2ddl.auto")) {
            check.run(); // Ahead of Hibernate's own validation, which would name no remedy.
        } else {
            factory.addObserver(new SessionFactoryObserver() {
                @Override
                public void sessionFactoryCreated(SessionFactory created) {
                    check.run(); // After Hibernate has created or updated the tables.
                }
            });
        }

        // Last, because Hibernate does not disintegrate an integrator that threw.
        if (!keys.isEmpty()) {
            ids.use(IdSource.open(settings, factory));
        }
    }

    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {
        FirnidServices.require(services, FactoryIds.class).close();
    }

    private static boolean isSet(Map<String, Object> settings, String value, String key) {
        return value.equalsIgnoreCase(String.valueOf(settings.get(key)).strip());
    }
}
