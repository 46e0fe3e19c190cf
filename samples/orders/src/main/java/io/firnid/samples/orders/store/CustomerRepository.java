package io.firnid.samples.orders.store;

import jakarta.persistence.LockModeType;
import java.util.Optional;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.repository.Repository;

interface CustomerRepository extends Repository<Customer, Long> {
    Optional<Customer> findByUsername(String username);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<Customer> findLockedByUsername(String username);
}
