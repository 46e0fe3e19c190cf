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
        long key = orders.find(id).key();
        return links.findFirstByOrderIdOrderByCode(key).orElseGet(() -> create(key)).code;
    }

    public OrderView follow(String code) {
        return orders.find(links.findById(code).orElseThrow(NoSuchOrderException::new).order.publicId);
    }

    private ShortLink create(long orderKey) {
        ShortLink link = new ShortLink();
        link.order = rows.getReferenceById(orderKey);
        return links.save(link);
    }
}
