package io.firnid.internal;

import io.firnid.lease.LeaseStoreProvider;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Finds the lease stores on the class path. */
final class StoreProviders {
    static final String POSTGRES = "postgres";

    private StoreProviders() {}

    static Optional<LeaseStoreProvider> named(String name) {
        return Stream.of(
                        ServiceLoader.load(LeaseStoreProvider.class),
                        ServiceLoader.load(LeaseStoreProvider.class, LeaseStoreProvider.class.getClassLoader()))
                .flatMap(ServiceLoader::stream)
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.name().equals(name))
                .findFirst();
    }

    /** The store that a key such as {@code etcd.endpoints} chooses. PostgreSQL is the default, and no key chooses it. */
    static Optional<String> ownerOf(String key) {
        String group = key.substring(0, Math.max(0, key.indexOf('.')));
        boolean store = switch (group) {
            case "zookeeper", "etcd" -> true;
            case "", "regions", "secrets", POSTGRES -> false;
            default -> named(group).isPresent();
        };
        return store ? Optional.of(group) : Optional.empty();
    }
}
