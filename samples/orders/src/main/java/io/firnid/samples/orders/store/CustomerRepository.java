package io.firnid.samples.orders.store;

import java.util.Optional;
import org.springframework.data.repository.Repository;

interface CustomerRepository extends Repository<Customer, Long> {
    Optional<Customer> findByUsername(String username);
}
