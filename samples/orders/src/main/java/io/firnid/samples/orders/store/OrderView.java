package io.firnid.samples.orders.store;

import io.firnid.PublicId;
import io.firnid.spring.KeyAsString;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An order as it is shown. The key is here only to be looked at; a real shop would keep it to itself. */
public record OrderView(
        PublicId id,
        @KeyAsString long key,
        @Nullable Integer legacyId,
        String customer,
        Instant createdAt,
        List<Line> items) {

    static OrderView of(Order order) {
        List<Line> lines = order.items.stream()
                .map(item -> new Line(item.product, item.quantity))
                .toList();
        return new OrderView(order.publicId, order.id, order.legacyId, order.customer.username, order.createdAt, lines);
    }
}
