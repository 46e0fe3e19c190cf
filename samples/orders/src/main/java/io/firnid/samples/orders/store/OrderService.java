package io.firnid.samples.orders.store;

import io.firnid.PublicId;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.security.access.prepost.PostAuthorize;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** The only way to the orders. A public ID is hard to guess, but it is no permission, so every method checks the owner. */
@Service
@Transactional(readOnly = true)
public class OrderService {
    private static final int PAGE_SIZE = 12;

    private final OrderRepository orders;
    private final CustomerRepository customers;

    OrderService(OrderRepository orders, CustomerRepository customers) {
        this.orders = orders;
        this.customers = customers;
    }

    @PostAuthorize("returnObject.customer == authentication.name")
    public OrderView find(PublicId id) {
        return orders.findByPublicId(id).map(OrderView::of).orElseThrow(NoSuchOrderException::new);
    }

    @PostAuthorize("returnObject.customer == authentication.name")
    public OrderView findByLegacyId(int legacyId) {
        return orders.findByLegacyId(legacyId).map(OrderView::of).orElseThrow(NoSuchOrderException::new);
    }

    /** The cursor is the last order's public ID, which keeps the key out of the URL. */
    @PreAuthorize("#username == authentication.name")
    public OrderPage list(String username, @Nullable PublicId before) {
        Customer customer = customers.findByUsername(username).orElseThrow();
        long bound = before == null
                ? Long.MAX_VALUE
                : orders.findByPublicId(before)
                        .filter(order -> order.customer.equals(customer))
                        .orElseThrow(NoSuchOrderException::new)
                        .id;
        List<Order> found = orders.findByCustomerAndIdLessThanOrderByIdDesc(customer, bound, Limit.of(PAGE_SIZE + 1));
        return new OrderPage(
                found.stream().limit(PAGE_SIZE).map(OrderView::of).toList(),
                found.size() > PAGE_SIZE ? found.get(PAGE_SIZE - 1).publicId : null);
    }

    @Transactional
    @PreAuthorize("#username == authentication.name")
    public OrderView place(String username, List<Line> lines) {
        Order order = new Order();
        order.customer = customers.findByUsername(username).orElseThrow();
        order.createdAt = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        for (Line line : lines) {
            Item item = new Item();
            item.order = order;
            item.product = line.product().strip();
            item.quantity = line.quantity();
            order.items.add(item);
        }
        return OrderView.of(orders.save(order));
    }
}
