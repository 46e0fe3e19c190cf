package io.firnid.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class TestDatabaseTest {
    @Test
    void aDatabaseStartsEmptyAndIsGoneAfterClose() {
        TestDatabase database = TestDatabase.create();
        try (database) {
            assertThat(database.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                    .isEmpty();
        }
        assertThatThrownBy(database::connect).hasMessageContaining("does not exist");
    }
}
