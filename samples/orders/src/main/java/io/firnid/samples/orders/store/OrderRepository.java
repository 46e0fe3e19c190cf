package io.firnid.samples.orders.store;

import io.firnid.spring.PublicIdRepository;
import jakarta.persistence.LockModeType;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.domain.Limit;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;

interface OrderRepository extends JpaRepository<Order, Long>, PublicIdRepository<Order> {
    Optional<Order> findByLegacyId(int legacyId);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<Order> findLockedById(long id);

    List<Order> findByCustomerAndFormId(Customer customer, UUID formId);

    /** Keys sort by time, old and new alike, so the key alone is the keyset. */
    List<Order> findByCustomerAndIdLessThanOrderByIdDesc(Customer customer, long before, Limit limit);
}
