package io.firnid.samples.orders.store;

import io.firnid.PublicId;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Seven characters can be guessed, so both directions go through {@link OrderService#find} and its check of the owner. */
@Service
@Transactional(readOnly = true)
public class ShortLinkService {
    private final ShortLinkRepository links;
    private final OrderRepository rows;
    private final OrderService orders;

    ShortLinkService(ShortLinkRepository links, OrderRepository rows, OrderService orders) {
        this.links = links;
        this.rows = rows;
        this.orders = orders;
    }

    /** The order's short key, made on the first call. */
    @Transactional
    public String codeOf(PublicId id) {
        // The lock makes a second request wait for the first, and so see its link.
        Order order = rows.findLockedById(orders.find(id).key()).orElseThrow(NoSuchOrderException::new);
        return links.findFirstByOrderIdOrderByCode(order.id).orElseGet(() -> create(order)).code;
    }

    public OrderView follow(String code) {
        return orders.find(links.findById(code).orElseThrow(NoSuchOrderException::new).order.publicId);
    }

    private ShortLink create(Order order) {
        ShortLink link = new ShortLink();
        link.order = order;
        return links.save(link);
    }
}
