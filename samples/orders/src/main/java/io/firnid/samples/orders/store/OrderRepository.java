package io.firnid.samples.orders.store;

import io.firnid.PublicId;
import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;

interface OrderRepository extends JpaRepository<Order, Long> {
    Optional<Order> findByPublicId(PublicId publicId);

    Optional<Order> findByLegacyId(int legacyId);

    /** Keys sort by time, old and new alike, so the key alone is the keyset. */
    List<Order> findByCustomerAndIdLessThanOrderByIdDesc(Customer customer, long before, Limit limit);
}
