package io.firnid.benchmarks.process;

import com.aventrix.jnanoid.jnanoid.NanoIdUtils;
import io.firnid.PublicId;
import io.firnid.text.Base62;
import java.util.Arrays;
import java.util.Random;
import me.ahoo.cosid.converter.Radix62IdConverter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Making and reading the texts that stand in URLs. The keys vary, so that no branch can learn them. */
@State(Scope.Thread)
public class TextForms {
    private static final int KEYS = 4096;

    private final long[] keys = new Random(1).longs(KEYS, 0, Long.MAX_VALUE).toArray();
    private final String[] texts =
            Arrays.stream(keys).mapToObj(Base62.SORTABLE::encode).toArray(String[]::new);
    private int next;

    @Benchmark
    public String firnidPublicId() {
        return PublicId.random().toString();
    }

    @Benchmark
    public String nanoId() {
        return NanoIdUtils.randomNanoId();
    }

    @Benchmark
    public String firnidEncode() {
        return Base62.SORTABLE.encode(keys[next++ & (KEYS - 1)]);
    }

    @Benchmark
    public String cosIdEncode() {
        return Radix62IdConverter.PAD_START.asString(keys[next++ & (KEYS - 1)]);
    }

    @Benchmark
    public long firnidDecode() {
        return Base62.SORTABLE.decode(texts[next++ & (KEYS - 1)]);
    }

    @Benchmark
    public long cosIdDecode() {
        return Radix62IdConverter.PAD_START.asLong(texts[next++ & (KEYS - 1)]);
    }
}
