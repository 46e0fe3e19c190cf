package io.firnid.samples.orders.store;

import io.firnid.hibernate.GeneratedShortKey;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;

@Entity
@Table(name = "short_links")
@SuppressWarnings("NullAway.Init")
class ShortLink {
    @Id
    @GeneratedShortKey(space = "order-links")
    String code;

    @ManyToOne(optional = false)
    Order order;
}
