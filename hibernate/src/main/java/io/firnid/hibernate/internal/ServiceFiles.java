package io.firnid.hibernate.internal;

import io.firnid.ConfigurationException;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.hibernate.boot.model.TypeContributor;
import org.hibernate.boot.spi.MetadataSourcesContributor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.service.spi.ServiceContributor;
import org.hibernate.service.spi.SessionFactoryServiceContributor;

/**
 * Notices that shading has lost one of the files through which Hibernate finds this library. Any of them may be the one
 * that is lost, so each of the others asks, and so does each annotation.
 */
final class ServiceFiles {
    private static final List<String> LOST = Stream.of(
                    MetadataSourcesContributor.class,
                    TypeContributor.class,
                    ServiceContributor.class,
                    SessionFactoryServiceContributor.class,
                    Integrator.class)
            .filter(service -> !listsFirnid(service))
            .map(Class::getName)
            .toList();

    private ServiceFiles() {}

    static void requireAll() {
        if (!LOST.isEmpty()) {
            throw new ConfigurationException("Firnid's lines are missing from these files in META-INF/services: " + LOST
                    + ". If you build one jar out of many, merge those files: with Maven Shade add the "
                    + "ServicesResourceTransformer, and with Gradle Shadow call mergeServiceFiles().");
        }
    }

    private static boolean listsFirnid(Class<?> service) {
        if (ServiceFiles.class.getModule().isNamed()) {
            // On the module path the descriptor lists the services, and the files are not read.
            return true;
        }
        try {
            return ServiceLoader.load(service, ServiceFiles.class.getClassLoader()).stream()
                    .anyMatch(provider -> provider.type().getPackageName().equals(ServiceFiles.class.getPackageName()));
        } catch (ServiceConfigurationError anotherLibrarysBrokenLine) {
            // Hibernate skips such a line, and it hides what follows from us.
            return true;
        }
    }
}
