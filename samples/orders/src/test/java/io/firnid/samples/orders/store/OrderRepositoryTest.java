package io.firnid.samples.orders.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.firnid.Snowflake;
import io.firnid.samples.orders.OnMigratedDatabase;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

@DataJpaTest(showSql = false)
class OrderRepositoryTest extends OnMigratedDatabase {
    @Autowired
    OrderRepository orders;

    @Autowired
    CustomerRepository customers;

    @Autowired
    Snowflake snowflake;

    @Test
    void aLegacyOrderKeepsItsCustomerAndItemsUnderAKeyOfItsOwnTime() {
        Order order = orders.findByLegacyId(2).orElseThrow();
        assertThat(snowflake.layout().decode(order.id).time())
                .isEqualTo(order.createdAt.truncatedTo(ChronoUnit.MILLIS));
        assertThat(order.customer.username).isEqualTo("bakery");
        assertThat(order.items).extracting(item -> item.product).containsExactly("Almonds", "Cane sugar", "Butter");
    }

    @Test
    void aSavedOrderHasBothIdsFromTheSlicesGenerator() {
        Order order = new Order();
        order.customer = customers.findByUsername("cafe").orElseThrow();
        order.createdAt = Instant.now();
        orders.save(order);
        assertThat(snowflake.status().machineId())
                .hasValue(snowflake.layout().decode(order.id).machine());
        assertThat(orders.findByPublicId(order.publicId)).containsSame(order);
    }
}
