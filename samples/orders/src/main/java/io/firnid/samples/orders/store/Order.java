package io.firnid.samples.orders.store;

import io.firnid.PublicId;
import io.firnid.hibernate.GeneratedPublicId;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderBy;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@Entity
@Table(name = "orders")
@SuppressWarnings("NullAway.Init")
class Order {
    @Id
    @GeneratedValue(generator = "snowflake")
    Long id;

    @GeneratedPublicId
    PublicId publicId;

    /** The serial key that the migration kept; null in newer orders. */
    @Column(insertable = false, updatable = false)
    @Nullable
    Integer legacyId;

    /** The form that placed the order; null if none did. */
    @Nullable
    UUID formId;

    @ManyToOne(optional = false)
    Customer customer;

    Instant createdAt;

    @OrderBy("id")
    @OneToMany(mappedBy = "order", cascade = CascadeType.ALL)
    List<Item> items = new ArrayList<>();
}
