package io.firnid.samples.orders.store;

import io.firnid.hibernate.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;

@Entity
@Table(name = "items")
@SuppressWarnings("NullAway.Init")
class Item {
    @Id
    @SnowflakeId
    Long id;

    @ManyToOne(optional = false, fetch = FetchType.LAZY)
    Order order;

    String product;

    int quantity;
}
