package io.firnid.samples.orders.store;

import io.firnid.PublicId;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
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

    /** Places an order, unless the same form has already placed one with the same lines. It then returns that one. */
    @Transactional
    @PreAuthorize("#username == authentication.name")
    public OrderView place(String username, List<Line> typed, @Nullable UUID formId) {
        List<Line> lines = typed.stream().map(Line::stripped).toList();
        // The lock makes the second request of a double click wait for the first, and so see its order.
        Customer customer = customers.findLockedByUsername(username).orElseThrow();
        List<Order> earlier = formId == null ? List.of() : orders.findByCustomerAndFormId(customer, formId);
        return earlier.stream()
                .map(OrderView::of)
                .filter(order -> order.items().equals(lines))
                .findFirst()
                .orElseGet(() -> create(customer, lines, formId));
    }

    private OrderView create(Customer customer, List<Line> lines, @Nullable UUID formId) {
        Order order = new Order();
        order.customer = customer;
        order.formId = formId;
        order.createdAt = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        for (Line line : lines) {
            Item item = new Item();
            item.order = order;
            item.product = line.product();
            item.quantity = line.quantity();
            order.items.add(item);
        }
        return OrderView.of(orders.save(order));
    }
}
