package io.firnid.etcd.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.GetResponse;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.lease.LeaseTimeToLiveResponse;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.DeleteOption;
import io.etcd.jetcd.options.GetOption;
import io.etcd.jetcd.options.LeaseOption;
import io.etcd.jetcd.options.PutOption;
import io.firnid.Witness;
import io.firnid.etcd.internal.EtcdConnection.EtcdCall;
import io.firnid.internal.lease.RecordFormat;
import io.firnid.lease.LeaseRecord;
import io.firnid.lease.LeaseStore;
import io.firnid.lease.NamespaceRecord;
import io.firnid.lease.StoreView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lease records in etcd, at the {@link EtcdKeys}. Only a separate liveness key is tied to an etcd lease, so the ceiling
 * outlives it. Each write ties that key to a fresh etcd lease in the same transaction; no keep-alive is ever sent, and so
 * none can answer for a lease that has expired.
 */
public final class EtcdStore implements LeaseStore {
    private static final String TIME_TO_LIVE = "ttl";
    private static final GetOption PREFIX = GetOption.builder().isPrefix(true).build();
    private static final GetOption COUNT =
            GetOption.builder().isPrefix(true).withCountOnly(true).build();

    /** Asking for the time left takes a request for each lease. A read of more than this gives the time granted. */
    private static final int MOST_TIMED_LEASES = 64;

    private final EtcdConnection connection;
    private @Nullable String seenHistory;

    EtcdStore(EtcdConnection connection) {
        this.connection = connection;
    }

    /** A store that leaves the client open. */
    public static LeaseStore borrowing(Client client) {
        return new EtcdStore(EtcdConnection.borrowing(client));
    }

    @Override
    public StoreView read(String namespace) {
        return view(new EtcdKeys(namespace), EtcdKeys.EVERY_SLOT, PREFIX);
    }

    @Override
    public StoreView read(String namespace, int datacenter, int machine) {
        return view(new EtcdKeys(namespace), EtcdKeys.slot(datacenter, machine), GetOption.DEFAULT);
    }

    private StoreView view(EtcdKeys keys, String slot, GetOption range) {
        EtcdCall call = connection.begin();
        TransactionResult answer = readKeys(
                call,
                keys,
                Op.get(keys.record(), GetOption.DEFAULT),
                Op.get(keys.lease(slot), range),
                Op.get(keys.live(slot), range));
        KeyValue record = answer.first(0);
        Map<ByteSequence, Duration> timeLeft = timeLeft(call, answer.all(2));
        List<StoreView.Entry> leases = new ArrayList<>();
        for (KeyValue stored : answer.all(1)) {
            LeaseRecord lease = LeaseRecord.parse(text(stored));
            ByteSequence live = keys.live(EtcdKeys.slot(lease.datacenter(), lease.machine()));
            leases.add(new StoreView.Entry(lease, timeLeft.getOrDefault(live, Duration.ZERO)));
        }
        String history = answer.history();
        seenHistory = history;
        // Leases without their namespace's record show that keys were deleted, at some time up to now.
        Instant branchedBy = record == null && answer.everLeased() ? Instant.now() : null;
        return new StoreView(
                null, history, branchedBy, record == null ? null : NamespaceRecord.parse(text(record)), leases);
    }

    private static Map<ByteSequence, Duration> timeLeft(EtcdCall call, List<KeyValue> liveKeys) {
        Map<ByteSequence, Duration> left = new HashMap<>();
        Map<ByteSequence, Future<LeaseTimeToLiveResponse>> asked = new HashMap<>();
        for (KeyValue live : liveKeys) {
            if (liveKeys.size() <= MOST_TIMED_LEASES) {
                asked.put(live.getKey(), call.leases.timeToLive(live.getLease(), LeaseOption.DEFAULT));
            } else {
                left.put(live.getKey(), Duration.ofSeconds(RecordFormat.number(text(live), TIME_TO_LIVE)));
            }
        }
        asked.forEach((key, answer) -> {
            // etcd rounds down to whole seconds, so 0 is still live. It answers -1 for a lease that is gone.
            long seconds = call.await(answer).getTTL();
            left.put(key, seconds == 0 ? Duration.ofMillis(1) : Duration.ofSeconds(seconds));
        });
        return left;
    }

    @Override
    public boolean write(String namespace, @Nullable NamespaceRecord expected, NamespaceRecord next) {
        EtcdKeys keys = new EtcdKeys(namespace);
        return replace(
                connection.begin(),
                keys,
                keys.record(),
                expected == null ? null : line -> NamespaceRecord.parse(line).revision() == expected.revision(),
                () -> List.of(put(keys.record(), next.text(), PutOption.DEFAULT)));
    }

    @Override
    public boolean write(String namespace, @Nullable LeaseRecord expected, LeaseRecord next, Duration timeToLive) {
        EtcdKeys keys = new EtcdKeys(namespace);
        String slot = EtcdKeys.slot(next.datacenter(), next.machine());
        EtcdCall call = connection.begin();
        return replace(
                call,
                keys,
                keys.lease(slot),
                expected == null
                        ? null
                        : line -> LeaseRecord.parse(line).stamp().equals(expected.stamp()),
                () -> {
                    Op record = put(keys.lease(slot), next.text(), PutOption.DEFAULT);
                    Op liveness = liveness(call, keys.live(slot), timeToLive);
                    return expected == null ? List.of(record, liveness, count(keys)) : List.of(record, liveness);
                });
    }

    private static Op liveness(EtcdCall call, ByteSequence key, Duration timeToLive) {
        if (timeToLive.isZero()) {
            return Op.delete(key, DeleteOption.DEFAULT);
        }
        long seconds = (timeToLive.toMillis() + 999) / 1000;
        long lease = call.await(call.leases.grant(seconds)).getID();
        return put(
                key,
                RecordFormat.with("format=1", TIME_TO_LIVE, seconds),
                PutOption.builder().withLeaseId(lease).build());
    }

    private boolean replace(
            EtcdCall call,
            EtcdKeys keys,
            ByteSequence key,
            @Nullable Predicate<String> expected,
            Supplier<List<Op>> writes) {
        TransactionResult before = readKeys(call, keys, Op.get(key, GetOption.DEFAULT));
        KeyValue stored = before.first(0);
        boolean matches = stored == null ? expected == null : expected != null && expected.test(text(stored));
        if (!matches || (seenHistory != null && !seenHistory.equals(before.history()))) {
            return false;
        }
        TransactionResult after = transact(call, keys, List.of(unchanged(key, stored)), writes.get());
        // No comparison can count keys, so a record that was deleted in between shows only in the answer.
        return after.response().isSucceeded() && after.history().equals(before.history());
    }

    /** Reads, after creating the history key if there is none. */
    private static TransactionResult readKeys(EtcdCall call, EtcdKeys keys, Op... reads) {
        TransactionResult answer = transact(call, keys, List.of(), List.of(reads));
        if (answer.historyKey() != null) {
            return answer;
        }
        transact(call, keys, List.of(unchanged(keys.history(), null)), List.of(count(keys)));
        return transact(call, keys, List.of(), List.of(reads));
    }

    private static TransactionResult transact(EtcdCall call, EtcdKeys keys, List<Cmp> conditions, List<Op> steps) {
        return new TransactionResult(call.await(call.keys
                .txn()
                .If(conditions.toArray(Cmp[]::new))
                .Then(steps.toArray(Op[]::new))
                .Then(Op.get(keys.history(), GetOption.DEFAULT), Op.get(keys.lease(EtcdKeys.EVERY_SLOT), COUNT))
                .commit()));
    }

    /** A transaction's results: those of its own reads, then the history key, then the count of lease records. */
    private record TransactionResult(TxnResponse response) {
        List<KeyValue> all(int read) {
            return response.getGetResponses().get(read).getKvs();
        }

        @Nullable
        KeyValue first(int read) {
            return all(read).isEmpty() ? null : all(read).get(0);
        }

        @Nullable
        KeyValue historyKey() {
            return first(response.getGetResponses().size() - 2);
        }

        /** Firnid leaves the history key empty. An operator gives it a value to declare a loss in an empty store. */
        boolean everLeased() {
            KeyValue key = historyKey();
            return created() > 0
                    || present() > 0
                    || (key != null && !key.getValue().isEmpty());
        }

        /** Changes in another cluster, when the history key is made anew, and when a lease record is deleted. */
        String history() {
            KeyValue key = historyKey();
            return Long.toHexString(response.getHeader().getClusterId()) + ":"
                    + (key == null ? 0 : key.getCreateRevision()) + ":" + (created() - present());
        }

        private long created() {
            KeyValue key = historyKey();
            return key == null ? 0 : key.getVersion() - 1;
        }

        private long present() {
            List<GetResponse> reads = response.getGetResponses();
            return reads.get(reads.size() - 1).getCount();
        }
    }

    private static Cmp unchanged(ByteSequence key, @Nullable KeyValue stored) {
        return new Cmp(key, Cmp.Op.EQUAL, CmpTarget.modRevision(stored == null ? 0 : stored.getModRevision()));
    }

    private static Op count(EtcdKeys keys) {
        return put(keys.history(), "", PutOption.DEFAULT);
    }

    private static Op put(ByteSequence key, String value, PutOption option) {
        return Op.put(key, ByteSequence.from(value, UTF_8), option);
    }

    private static String text(KeyValue stored) {
        return stored.getValue().toString(UTF_8);
    }

    @Override
    public List<Witness> witnesses() {
        return List.of(
                Witness.of("cluster-id", true, "The cluster's ID shows records that were moved to another cluster."),
                Witness.of("record-count", true, "A count of the lease records shows that one was deleted."));
    }

    @Override
    public void close() {
        connection.close();
    }
}
