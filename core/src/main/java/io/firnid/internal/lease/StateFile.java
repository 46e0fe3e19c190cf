package io.firnid.internal.lease;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.firnid.ConfigurationException;
import io.firnid.LeaseException;
import io.firnid.Witness;
import io.firnid.internal.Ticker;
import io.firnid.internal.UserText;
import io.firnid.lease.LeaseRecord;
import io.firnid.lease.LeaseStore;
import io.firnid.lease.NamespaceRecord;
import io.firnid.lease.StoreView;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A lease store in one local file: a header line, a line of key and {@link RecordFormat record} for each record, and an
 * end line that gives away a file cut short. Each write replaces the file whole, under a lock on a file beside it.
 *
 * <p>Each write is repeated in a copy beside the file. A record that the file lacks, or has at a lower revision, is
 * taken from there, so a file that is deleted or put back from a backup forgets no ceiling.
 */
public final class StateFile implements LeaseStore {
    private static final System.Logger LOG = System.getLogger("io.firnid.Snowflake");
    private static final String COPY = ".copy";
    private static final String HEADER = "firnid-state 1";
    private static final String END = "end";
    private static final String EXPIRES = "expires";
    private static final int LOCK_TRIES = 300;

    private final Path file;
    private boolean warned;

    public StateFile(Path path) {
        try {
            Path absolute = path.toAbsolutePath();
            if (Files.isDirectory(absolute)) {
                throw new IOException("it is a folder");
            }
            Path folder = absolute.resolveSibling(".");
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder.normalize());
            }
            file = Files.exists(absolute)
                    ? absolute.toRealPath()
                    : folder.toRealPath().resolve(absolute.getFileName());
        } catch (IOException e) {
            throw new ConfigurationException(
                    "The state file " + UserText.quote(path.toString()) + " cannot be used (" + e
                            + "). Name a file in a folder that this process may write to and that outlives it.",
                    e);
        }
    }

    @Override
    public StoreView read(String namespace) {
        return view(namespace, key -> key.startsWith(namespace + "/"));
    }

    @Override
    public StoreView read(String namespace, int datacenter, int machine) {
        return view(namespace, key(namespace, datacenter, machine)::equals);
    }

    private StoreView view(String namespace, Predicate<String> wanted) {
        Map<String, String> records = load();
        List<StoreView.Entry> leases = new ArrayList<>();
        records.forEach((key, line) -> {
            if (wanted.test(key)) {
                long left = RecordFormat.number(line, EXPIRES) - System.currentTimeMillis();
                leases.add(new StoreView.Entry(LeaseRecord.parse(line), Duration.ofMillis(left)));
            }
        });
        String record = records.get(namespace);
        // The only time at hand is the node's own, which cannot vouch for itself.
        return new StoreView(null, "file", null, record == null ? null : NamespaceRecord.parse(record), leases);
    }

    @Override
    public boolean write(String namespace, @Nullable NamespaceRecord expected, NamespaceRecord next) {
        return replace(
                namespace,
                expected == null ? null : line -> NamespaceRecord.parse(line).revision() == expected.revision(),
                next.text());
    }

    @Override
    public boolean write(String namespace, @Nullable LeaseRecord expected, LeaseRecord next, Duration timeToLive) {
        long expires = timeToLive.isZero() ? 0 : System.currentTimeMillis() + timeToLive.toMillis();
        return replace(
                key(namespace, next.datacenter(), next.machine()),
                expected == null
                        ? null
                        : line -> LeaseRecord.parse(line).stamp().equals(expected.stamp()),
                RecordFormat.with(next.text(), EXPIRES, expires));
    }

    private boolean replace(String key, @Nullable Predicate<String> expected, String next) {
        // A file lock belongs to the process, and closing any channel to the file drops it. An interned string is the
        // one monitor that all of a JVM's class loaders share.
        synchronized (("firnid:" + file).intern()) {
            try (FileChannel lock = FileChannel.open(sibling(".lock"), CREATE, WRITE)) {
                for (int tries = 1; lock.tryLock() == null; tries++) {
                    if (tries == LOCK_TRIES) {
                        throw new IOException("another process keeps it locked");
                    }
                    Ticker.SYSTEM.park(10_000_000);
                }
                Map<String, String> records = load();
                String stored = records.put(key, next);
                boolean matches = expected == null ? stored == null : stored != null && expected.test(stored);
                if (matches) {
                    save(records, file);
                    save(records, sibling(COPY));
                }
                return matches;
            } catch (IOException e) {
                throw failed(e);
            }
        }
    }

    private Map<String, String> load() {
        // The copy is written last and read first, so a write in between cannot make it look the newer.
        Map<String, String> copied = load(sibling(COPY));
        Map<String, String> records = load(file);
        copied.entrySet().removeIf(copy -> revision(copy.getValue()) <= revision(records.get(copy.getKey())));
        if (!copied.isEmpty() && !warned) {
            warned = true;
            LOG.log(
                    Level.WARNING,
                    () -> "The state file " + file + " is missing or older than " + sibling(COPY)
                            + ", so its records are taken from there. To start afresh, delete both.");
        }
        records.putAll(copied);
        return records;
    }

    private static long revision(@Nullable String record) {
        return record == null ? Long.MIN_VALUE : RecordFormat.number(record, "revision");
    }

    private Map<String, String> load(Path file) {
        Map<String, String> records = new TreeMap<>();
        if (Files.notExists(file)) {
            return records;
        }
        List<String> lines;
        try {
            lines = new String(Files.readAllBytes(file), UTF_8)
                    .lines()
                    .map(UserText::strip)
                    .filter(line -> !line.isEmpty())
                    .toList();
        } catch (IOException e) {
            throw failed(e);
        }
        if (!lines.isEmpty()
                && lines.get(0).matches("firnid-state \\d{1,9}")
                && !lines.get(0).equals(HEADER)) {
            throw new ConfigurationException("The state file " + file + " starts with \"" + lines.get(0)
                    + "\", but this Firnid knows only \"" + HEADER + "\". Upgrade Firnid.");
        }
        if (lines.size() < 2
                || !lines.get(0).equals(HEADER)
                || !lines.get(lines.size() - 1).equals(END)) {
            throw new ConfigurationException("The state file " + file
                    + " is damaged, or is not Firnid's: it must start with \"" + HEADER + "\" and end with \"" + END
                    + "\". Restore it, or make sure that the clock is past the last ID issued and delete it.");
        }
        for (String line : lines.subList(1, lines.size() - 1)) {
            String[] parts = line.split("\\s+", 2);
            String record = parts[parts.length - 1];
            // Reading one field refuses a damaged line, which might have been the one that holds the ceiling.
            revision(record);
            records.put(parts[0], record);
        }
        return records;
    }

    private void save(Map<String, String> records, Path file) throws IOException {
        StringBuilder text = new StringBuilder(HEADER).append('\n');
        records.forEach((key, line) -> text.append(key).append(' ').append(line).append('\n'));
        Path draft = sibling(".new");
        Files.writeString(draft, text.append(END).append('\n'), CREATE, WRITE, TRUNCATE_EXISTING, SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        // Windows cannot open a folder, and needs no such step to keep the new name.
        if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel folder = FileChannel.open(file.resolveSibling("."), READ)) {
                folder.force(true);
            }
        }
    }

    private Path sibling(String suffix) {
        return file.resolveSibling(file.getFileName() + suffix);
    }

    private LeaseException failed(IOException e) {
        return new LeaseException(
                "The state file " + file + " failed (" + e + "). Check its disk and its permissions.", e);
    }

    private static String key(String namespace, int datacenter, int machine) {
        return namespace + "/" + datacenter + "/" + machine;
    }

    @Override
    public List<Witness> witnesses() {
        return List.of(Witness.of(
                "file-copy",
                true,
                "A second copy of the records stands in for a state file that is deleted or older."));
    }

    @Override
    public void close() {}
}
