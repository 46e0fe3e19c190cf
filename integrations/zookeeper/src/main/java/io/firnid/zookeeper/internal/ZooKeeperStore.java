package io.firnid.zookeeper.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.firnid.Witness;
import io.firnid.internal.lease.RecordFormat;
import io.firnid.lease.LeaseRecord;
import io.firnid.lease.LeaseStore;
import io.firnid.lease.NamespaceRecord;
import io.firnid.lease.StoreView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * Lease records in persistent nodes. {@code /firnid/<namespace>} holds the namespace's record, and has a child {@code
 * <datacenter>-<machine>} for each lease. A lease expires its time to live after its node was last written.
 *
 * <p>Each read starts by writing the child {@code clock}. That tells the leader's time, and it brings a lagging follower
 * up to date before it answers the rest.
 */
public final class ZooKeeperStore implements LeaseStore {
    private static final String ROOT = "/firnid";
    private static final String TIME_TO_LIVE = "ttl";
    private static final Pattern LEASE = Pattern.compile("\\d+-\\d+");
    private static final int READS_PER_BATCH = 256;
    private static final byte[] EMPTY = {};

    private record Stored(String line, Stat stat) {}

    private final CuratorFramework client;
    private final ZooKeeperCalls link;
    private @Nullable String seenHistory;

    private ZooKeeperStore(CuratorFramework client, boolean owned) {
        this.client = client;
        link = new ZooKeeperCalls(client, owned);
    }

    /** A store that leaves the client open. */
    public static LeaseStore borrowing(CuratorFramework client) {
        return new ZooKeeperStore(client, false);
    }

    /** A store that starts the client, and closes it with itself. */
    static LeaseStore owning(CuratorFramework client) {
        client.start();
        return new ZooKeeperStore(client, true);
    }

    @Override
    public StoreView read(String namespace) {
        return view(
                namespace,
                () -> client.getChildren().forPath(path(namespace)).stream()
                        .filter(LEASE.asMatchPredicate())
                        .map(child -> path(namespace) + "/" + child)
                        .toList());
    }

    @Override
    public StoreView read(String namespace, int datacenter, int machine) {
        return view(namespace, () -> List.of(path(namespace, datacenter, machine)));
    }

    private StoreView view(String namespace, Callable<List<String>> paths) {
        StoreView view = link.call(() -> {
            long now = time(namespace);
            List<StoreView.Entry> leases = leases(paths.call(), now);
            Stat stat = new Stat();
            String line = text(client.getData().storingStatIn(stat).forPath(path(namespace)));
            NamespaceRecord record = line.isEmpty() ? null : NamespaceRecord.parse(line);
            if (record != null && !record.history().equals(history(stat))) {
                // The fence is counted from this time, so it must not be from before the loss.
                now = time(namespace);
            }
            Instant branchedBy = record == null ? branchedBy(stat, namespace) : null;
            return new StoreView(Instant.ofEpochMilli(now), history(stat), branchedBy, record, leases);
        });
        seenHistory = view.history();
        return view;
    }

    /** For a namespace without a record: a time by which it had lost one, or null if nothing shows that it had any. */
    private @Nullable Instant branchedBy(Stat stat, String namespace) throws Exception {
        Stat root = client.checkExists().forPath(ROOT);
        if (root == null || deletedChildren(root) > 0 || deletedChildren(stat) > 0) {
            return Instant.ofEpochMilli(time(namespace));
        }
        // Firnid leaves the root empty. An operator gives it a value to declare a loss in an empty store.
        return root.getDataLength() > 0 ? Instant.ofEpochMilli(root.getMtime()) : null;
    }

    private long time(String namespace) throws Exception {
        String clock = path(namespace) + "/clock";
        try {
            return client.setData().forPath(clock, EMPTY).getMtime();
        } catch (KeeperException.NoNodeException firstUse) {
            try {
                client.create().creatingParentsIfNeeded().forPath(clock, EMPTY);
            } catch (KeeperException.NodeExistsException anotherWasQuicker) {
                // Its node serves as well.
            }
            return client.setData().forPath(clock, EMPTY).getMtime();
        }
    }

    /**
     * Reads in batches, so that thousands of leases take a few round trips. Background calls would do that too, but their
     * answers come on the client's event thread, which one slow watcher of the application's can block.
     */
    private List<StoreView.Entry> leases(List<String> paths, long now) throws Exception {
        String root = client.getNamespace().isEmpty() ? "" : "/" + client.getNamespace();
        List<StoreView.Entry> leases = new ArrayList<>();
        for (int from = 0; from < paths.size(); from += READS_PER_BATCH) {
            List<Op> reads = paths.subList(from, Math.min(paths.size(), from + READS_PER_BATCH)).stream()
                    .map(path -> Op.getData(root + path))
                    .toList();
            for (OpResult result : client.getZookeeperClient().getZooKeeper().multi(reads)) {
                if (result instanceof OpResult.GetDataResult found) {
                    leases.add(entry(new Stored(text(found.getData()), found.getStat()), now));
                } else if (result instanceof OpResult.ErrorResult error && error.getErr() != Code.NONODE.intValue()) {
                    throw KeeperException.create(Code.get(error.getErr()));
                }
            }
        }
        return leases;
    }

    private static StoreView.Entry entry(Stored stored, long now) {
        long age = Math.max(0, now - stored.stat().getMtime());
        return new StoreView.Entry(
                LeaseRecord.parse(stored.line()),
                Duration.ofMillis(RecordFormat.number(stored.line(), TIME_TO_LIVE) - age));
    }

    /** Changes when the namespace's node is made anew or loses a child. */
    private static String history(Stat namespace) {
        return namespace.getCzxid() + ":" + namespace.getCtime() + ":" + deletedChildren(namespace);
    }

    /** The child version counts births and deaths. */
    private static int deletedChildren(Stat node) {
        return (node.getCversion() - node.getNumChildren()) / 2;
    }

    @Override
    public boolean write(String namespace, @Nullable NamespaceRecord expected, NamespaceRecord next) {
        return link.call(() -> {
            if (seenHistory == null) {
                time(namespace);
            }
            Stored stored = get(path(namespace));
            if (stored == null || !sameHistory(stored)) {
                return false;
            }
            boolean matches = stored.line().isEmpty()
                    ? expected == null
                    : expected != null && NamespaceRecord.parse(stored.line()).revision() == expected.revision();
            return matches && put(path(namespace), stored, next.text().getBytes(UTF_8));
        });
    }

    @Override
    public boolean write(String namespace, @Nullable LeaseRecord expected, LeaseRecord next, Duration timeToLive) {
        String path = path(namespace, next.datacenter(), next.machine());
        byte[] data = RecordFormat.with(next.text(), TIME_TO_LIVE, timeToLive.toMillis())
                .getBytes(UTF_8);
        return link.call(() -> {
            if (seenHistory == null) {
                time(namespace);
            }
            Stored stored = get(path);
            boolean matches = stored == null
                    ? expected == null
                    : expected != null
                            && LeaseRecord.parse(stored.line()).stamp().equals(expected.stamp());
            if (!matches || !sameHistory(get(path(namespace)))) {
                return false;
            }
            // Curator repeats a write whose reply was lost, and the repeat then fails on the write's own result.
            boolean written = put(path, stored, data) || holds(path, data);
            // No transaction can test the history. It never returns to an earlier name, so looking again is as good.
            return written && sameHistory(get(path(namespace)));
        });
    }

    private boolean sameHistory(@Nullable Stored namespace) {
        return namespace != null && (seenHistory == null || seenHistory.equals(history(namespace.stat())));
    }

    private boolean put(String path, @Nullable Stored over, byte[] data) throws Exception {
        try {
            if (over == null) {
                client.create().forPath(path, data);
            } else {
                client.setData().withVersion(over.stat().getVersion()).forPath(path, data);
            }
            return true;
        } catch (KeeperException.NodeExistsException
                | KeeperException.BadVersionException
                | KeeperException.NoNodeException changed) {
            return false;
        }
    }

    private boolean holds(String path, byte[] data) throws Exception {
        Stored stored = get(path);
        return stored != null && Arrays.equals(stored.line().getBytes(UTF_8), data);
    }

    private @Nullable Stored get(String path) throws Exception {
        try {
            Stat stat = new Stat();
            return new Stored(text(client.getData().storingStatIn(stat).forPath(path)), stat);
        } catch (KeeperException.NoNodeException absent) {
            return null;
        }
    }

    private static String text(byte @Nullable [] data) {
        return data == null ? "" : new String(data, UTF_8);
    }

    private static String path(String namespace) {
        return ROOT + "/" + namespace;
    }

    private static String path(String namespace, int datacenter, int machine) {
        return path(namespace) + "/" + datacenter + "-" + machine;
    }

    @Override
    public List<Witness> witnesses() {
        return List.of(
                Witness.of("node-identity", true, "A node's creation shows records that were copied or made anew."),
                Witness.of(
                        "record-count", true, "A node's child version shows that a lease or a namespace was deleted."));
    }

    @Override
    public void close() {
        link.close();
    }
}
