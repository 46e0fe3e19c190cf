package io.firnid.hibernate.internal;

import io.firnid.hibernate.GeneratedShortKey;
import io.firnid.jdbc.ShortKeys;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.service.spi.SessionFactoryServiceRegistry;

/** Opens short keys for a factory whose entities use them, and closes them with it. */
public final class ShortKeyIntegrator implements Integrator {
    @Override
    public void integrate(Metadata metadata, BootstrapContext bootstrap, SessionFactoryImplementor factory) {
        List<GeneratedShortKey> uses = metadata.getEntityBindings().stream()
                .flatMap(ShortKeyIntegrator::uses)
                .toList();
        if (uses.isEmpty()) {
            return;
        }
        Map<String, Object> settings = factory.getServiceRegistry()
                .requireService(ConfigurationService.class)
                .getSettings();
        ShortKeys keys = ShortKeys.open(new Connections(settings, factory).forLeases());
        try {
            uses.forEach(use -> keys.space(use.space(), use.length()));
        } catch (RuntimeException e) {
            keys.close();
            throw e;
        }
        FirnidServices.require(factory.getServiceRegistry(), FactoryIds.class).shortKeys = keys;
    }

    @Override
    public void disintegrate(SessionFactoryImplementor factory, SessionFactoryServiceRegistry services) {
        ShortKeys keys = FirnidServices.require(services, FactoryIds.class).shortKeys;
        if (keys != null) {
            keys.close();
        }
    }

    static String next(SharedSessionContractImplementor session, String space, int length) {
        ShortKeys keys = FirnidServices.require(session.getFactory().getServiceRegistry(), FactoryIds.class).shortKeys;
        if (keys == null) {
            throw FirnidServices.notDiscovered();
        }
        return keys.space(space, length).next();
    }

    private static Stream<GeneratedShortKey> uses(PersistentClass entity) {
        return Stream.concat(Stream.ofNullable(entity.getIdentifierProperty()), entity.getPropertyClosure().stream())
                .flatMap(property ->
                        Members.annotation(entity.getMappedClass(), property.getName(), GeneratedShortKey.class)
                                .stream());
    }
}
