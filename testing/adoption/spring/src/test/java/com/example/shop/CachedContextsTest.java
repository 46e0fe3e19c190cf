package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.Layout;
import io.firnid.Snowflake;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.boot.test.context.SpringBootTest;

class CachedContextsTest {
    private static final List<Snowflake> GENERATORS = new ArrayList<>();

    @AfterAll
    static void everyContextStillIssuesUnderAMachineIdOfItsOwn() {
        assertThat(GENERATORS)
                .extracting(ids -> Layout.DEFAULT.decode(ids.nextId()).machine())
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    abstract static class Context {
        @Test
        void anOrderGetsBothIds(@Autowired Orders orders, @Autowired Snowflake ids) {
            GENERATORS.add(ids);
            long before = ids.nextId();
            Order saved = orders.saveAndFlush(new Order("cached"));

            assertThat(orders.findByPublicId(saved.publicId).orElseThrow().id).isStrictlyBetween(before, ids.nextId());
        }
    }

    @Nested
    @DataJpaTest(properties = "spring.test.database.replace=none")
    class TheJpaSlice extends Context {}

    @Nested
    @SpringBootTest(webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT)
    class TheWholeApplication extends Context {}
}
