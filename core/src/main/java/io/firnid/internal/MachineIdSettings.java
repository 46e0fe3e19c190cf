package io.firnid.internal;

import static io.firnid.internal.StoreProviders.POSTGRES;

import io.firnid.ConfigurationException;
import io.firnid.LeaseException;
import io.firnid.MachineIds;
import io.firnid.lease.LeaseStoreProvider;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Turns settings into a source of machine IDs. */
record MachineIdSettings(Settings settings, @Nullable DataSource dataSource) {
    static String storeName(Settings settings) {
        List<String> implied = settings.storesWithSettings();
        Optional<String> named = settings.word("store").map(name -> name.equals("postgresql") ? POSTGRES : name);
        if (named.isEmpty() && implied.size() > 1) {
            throw new ConfigurationException(
                    "There are settings for the stores " + implied + ". Choose one with firnid.store.");
        }
        return named.orElse(implied.isEmpty() ? POSTGRES : implied.get(0));
    }

    MachineIds machineIds() {
        if (settings.readOnly()) {
            return MachineIds.readOnly();
        }
        MachineIds fixed = fixed();
        String store = storeName(settings);
        if (store.equals("none") || store.equals("file")) {
            if (fixed == null) {
                throw new ConfigurationException(
                        "With the store \"" + store
                                + "\" there is nowhere to lease a machine ID. Set firnid.machine-id to a number, or to ordinal.");
            }
            return store.equals("none") ? fixed : fixed.pinnedIn(stateFile());
        }
        Optional<LeaseStoreProvider> provider = StoreProviders.named(store);
        boolean byDefault = store.equals(POSTGRES) && settings.word("store").isEmpty();
        if (fixed != null && byDefault && !onPostgres()) {
            return fixed;
        }
        MachineIds leases = provider.orElseThrow(
                        () -> new ConfigurationException(
                                "No store named " + UserText.quote(store)
                                        + " is on the class path. Set firnid.store to postgres (in firnid-jdbc), zookeeper (add"
                                        + " firnid-zookeeper), etcd (add firnid-etcd), file or none. In a shaded jar, merge the files in META-INF/services."))
                .machineIds(settings.group(store), dataSource);
        return fixed == null ? leases : fixed.pinnedIn(leases);
    }

    /** Asked here, not of the store: if that is missing from the class path, the number must not go unpinned. */
    private boolean onPostgres() {
        if (dataSource == null) {
            return false;
        }
        try (Connection connection = dataSource.getConnection()) {
            return "PostgreSQL".equals(connection.getMetaData().getDatabaseProductName());
        } catch (SQLException e) {
            throw new LeaseException(
                    "The database, where the machine ID would be pinned, does not answer: " + e.getMessage()
                            + " Start it, or set firnid.store to file or none.",
                    e);
        }
    }

    private @Nullable MachineIds fixed() {
        String machineId = settings.word("machine-id")
                .orElseGet(() -> UserText.word(System.getenv().getOrDefault("FIRNID_MACHINE_ID", "")));
        Optional<Integer> offset = settings.read("machine-id-offset", UserText::number);
        if (machineId.equals("ordinal")) {
            return MachineIds.podOrdinal(offset.orElse(0));
        }
        if (offset.isPresent()) {
            throw new ConfigurationException(
                    "firnid.machine-id-offset applies only to firnid.machine-id=ordinal. Set that, or remove the offset.");
        }
        if (!machineId.matches("(-?\\d+)?")) {
            throw new ConfigurationException("firnid.machine-id cannot be " + UserText.quote(machineId)
                    + ". Use a number, or ordinal, or leave it out to lease one.");
        }
        return machineId.isEmpty() ? null : MachineIds.fixed(UserText.number("firnid.machine-id", machineId));
    }

    private Path stateFile() {
        return settings.read("state-file", (what, text) -> Path.of(text))
                .orElseThrow(
                        () -> new ConfigurationException("firnid.store is file. Set firnid.state-file to its path."));
    }
}
