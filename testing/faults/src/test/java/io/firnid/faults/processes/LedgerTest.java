package io.firnid.faults.processes;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.firnid.Layout;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LedgerTest {
    private static final Instant TIME = Instant.parse("2024-01-01T00:00:00Z");
    private static final long FIRST = Layout.DEFAULT.encode(TIME, 0, 1, 0);

    @ParameterizedTest
    @CsvSource({"1, 9, issued twice", "2, 3, issued twice", "2, 10, shared a millisecond", "2, 8388608, the newest ID"})
    void theLedgerFindsARepeatANearMissAndAnIdFromTheFuture(long process, long offset, String message) {
        Ledger ledger = new Ledger();
        ledger.add(process, FIRST + offset, 1);
        ledger.add(1, FIRST, 10);

        assertThatThrownBy(() -> ledger.check(Layout.DEFAULT, TIME.plusMillis(1)))
                .hasMessageContaining(message);
    }
}
